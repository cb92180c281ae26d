#pragma once

#include <trimgate/http_server.h>

/* Makes a call to Solr and answers the request: a success unedited, an error in our own words. */
void relay_start(struct tg_request *request, const struct tg_call *call);
