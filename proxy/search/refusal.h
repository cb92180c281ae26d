#pragma once

#include <trimgate/http_server.h>

/* Both answer in the shape of Solr's JSON errors. */
void refuse(struct tg_request *request, unsigned status, const char *message);
void refuse_with_error(struct tg_request *request, const GError *error);
