#include "call.h"

#include <trimgate/error.h>

bool tg_peer_check_url(const char *url, GError **error)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
	const char *scheme = uri != NULL ? g_uri_get_scheme(uri) : "";

	if ((!g_str_equal(scheme, "http") && !g_str_equal(scheme, "https")) ||
	    g_strcmp0(g_uri_get_host(uri), "") <= 0 || g_uri_get_query(uri) != NULL ||
	    g_uri_get_fragment(uri) != NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "must look like http://host:port/path");
	if (g_uri_get_userinfo(uri) != NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "must not hold a user or a password");
	return true;
}

static void state_add_header(struct call_state *state, const char *start, const char *rest)
{
	g_autofree char *line = g_strconcat(start, rest, NULL);

	state->headers = curl_slist_append(state->headers, line);
}

void call_prepare(CURL *curl, const struct tg_call *call, struct call_state *state_out)
{
	const struct tg_peer *peer = call->peer;
	g_autofree char *url = g_build_path("/", peer->url, call->path, NULL);
	long seconds = MAX(1, peer->timeout / G_TIME_SPAN_SECOND);

	*state_out = (struct call_state){ .peer = peer };
	if (peer->key != NULL)
		state_add_header(state_out, "Authorization: Bearer ", peer->key);
	if (call->header != NULL)
		state_add_header(state_out, call->header, NULL);
	if (call->body != NULL) {
		size_t size;
		const void *bytes = g_bytes_get_data(call->body, &size);

		state_out->body = g_bytes_ref(call->body);
		state_add_header(state_out, "Content-Type: ", call->content_type);
		state_add_header(state_out, "Expect:", NULL);
		curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
		curl_easy_setopt(curl, CURLOPT_POSTFIELDS, bytes ?: "");
	}
	curl_easy_setopt(curl, CURLOPT_URL, url);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, state_out->headers);
	curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, state_out->failure);
	curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
	/* A proxy named in the environment would be sent our keys and the users' tokens. */
	curl_easy_setopt(curl, CURLOPT_PROXY, "");
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, MIN(seconds, 5L));
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, seconds);
}

bool call_finish(struct call_state *state, CURLcode result, GError **error)
{
	g_clear_pointer(&state->headers, curl_slist_free_all);
	g_clear_pointer(&state->body, g_bytes_unref);
	if (result == CURLE_OK)
		return true;
	return tg_fail(error, TG_ERROR_UNAVAILABLE, "%s at %s is unreachable: %s",
		       state->peer->name, state->peer->url,
		       state->failure[0] != '\0' ? state->failure : curl_easy_strerror(result));
}

unsigned call_status(CURL *curl)
{
	long status = 0;

	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	return status;
}
