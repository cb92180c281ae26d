#pragma once

#include <trimgate/http_server.h>

/* A file of a web page. trimgate_site() in CMake makes a table of them, which ends with { 0 }. */
struct tg_asset {
	const char *path; /* in URLs */
	const char *content_type;
	const char *bytes;
	size_t size;
};

/* Returns NULL if the site has no such file. */
const struct tg_asset *tg_site_find(const struct tg_asset *site, const char *path);

/* Answers with the file, under a policy that lets it load and run only the site's own files. */
void tg_site_send(struct tg_request *request, const struct tg_asset *asset);

/* Whether a browser sent this request on behalf of another origin's page. */
bool tg_site_is_foreign(const struct tg_request *request);
