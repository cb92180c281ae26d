#pragma once

#include <trimgate/http_server.h>

/* Returns the parameters of the query string, followed by those of the body. */
tg_form *decode_request(const struct tg_request *request, GError **error);
