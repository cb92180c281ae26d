#include "decode.h"

#include <trimgate/error.h>

#include <string.h>

static bool decode_body(const struct tg_request *request, tg_form *params, GError **error)
{
	const GString *body = tg_request_body(request);
	g_autofree char *type =
		g_ascii_strdown(tg_request_header(request, "Content-Type") ?: "", -1);

	if (body->len > 0 && !g_str_has_prefix(type, "application/x-www-form-urlencoded"))
		return tg_fail(error, TG_ERROR_INVALID, "a body must be a URL-encoded form");
	return tg_form_decode(params, body->str, body->len, error);
}

tg_form *decode_request(const struct tg_request *request, GError **error)
{
	g_autoptr(tg_form) params = tg_form_new();
	const char *query = tg_request_query(request);

	if (!tg_form_decode(params, query, strlen(query), error) ||
	    !decode_body(request, params, error))
		return NULL;
	return g_steal_pointer(&params);
}
