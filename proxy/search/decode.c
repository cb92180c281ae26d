#include "decode.h"

#include "multipart.h"
#include "query/json_request.h"

#include <trimgate/error.h>

#include <string.h>

static bool decode_json(const GString *body, tg_form *params, GError **error)
{
	if (!g_utf8_validate_len(body->str, body->len, NULL))
		return tg_fail(error, TG_ERROR_INVALID, "the JSON body must be UTF-8 without NUL");

	/* First, so that the query string overrides it. */
	struct tg_param param = { g_strdup("json"), g_strdup(body->str) };

	g_array_prepend_val(params, param);
	return true;
}

static bool decode_body(const struct tg_request *request, tg_form *params, GError **error)
{
	const GString *body = tg_request_body(request);

	if (body->len == 0)
		return true;

	const char *given = tg_request_header(request, "Content-Type") ?: "";
	g_autofree char *type = g_strstrip(g_ascii_strdown(given, strcspn(given, ";")));

	if (g_str_equal(type, "multipart/form-data"))
		return multipart_decode(params, given, body, error);
	/* curl -d labels JSON as a form, and Solr accepts that. */
	if (g_str_has_suffix(type, "/json") || body->str[strspn(body->str, " \t\r\n")] == '{')
		return decode_json(body, params, error);
	if (g_str_equal(type, "application/x-www-form-urlencoded"))
		return tg_form_decode(params, body->str, body->len, error);
	return tg_fail(error, TG_ERROR_INVALID, "a body must be a form, multipart or JSON");
}

tg_form *decode_request(const struct tg_request *request, GError **error)
{
	g_autoptr(tg_form) params = tg_form_new();
	const char *query = tg_request_query(request);

	if (!tg_form_decode(params, query, strlen(query), error) ||
	    !decode_body(request, params, error) || !json_request_lift_params(params, error))
		return NULL;
	return g_steal_pointer(&params);
}
