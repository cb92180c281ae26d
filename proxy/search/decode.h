#pragma once

#include <trimgate/http_server.h>

/*
 * Returns the parameters of the query string and of a form or multipart body. A JSON body becomes
 * the parameter json, and its "params" are added.
 */
tg_form *decode_request(const struct tg_request *request, GError **error);
