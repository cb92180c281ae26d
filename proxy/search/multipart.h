#pragma once

#include <trimgate/form.h>

/* Adds the parts of a multipart/form-data body (RFC 7578). A part of JSON is named json. */
bool multipart_decode(tg_form *params, const char *content_type, const GString *body,
		      GError **error);
