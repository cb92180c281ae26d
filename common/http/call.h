#pragma once

#include <trimgate/http_client.h>

#include <curl/curl.h>

/* What libcurl borrows while it makes one call. */
struct call_state {
	const struct tg_peer *peer;
	struct curl_slist *headers;
	GBytes *body;
	char failure[CURL_ERROR_SIZE];
};

void call_prepare(CURL *curl, const struct tg_call *call, struct call_state *state_out);

/* Releases the state, and sets an error unless the result is a success. */
bool call_finish(struct call_state *state, CURLcode result, GError **error);

unsigned call_status(CURL *curl);
