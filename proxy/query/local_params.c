#include "local_params.h"

#include "scanner.h"

#include <string.h>

static bool parse_param(const char **at, const char *end, tg_form *params, GError **error)
{
	g_autofree char *name = scan_name(at, ".:");

	if (name[0] == '\0')
		return scan_fail(*at, "a local parameter or the end of them", error);
	if (!scan_char(at, '=')) {
		tg_form_add(params, "type", name);
		return true;
	}

	g_autofree char *marked = g_strconcat(scan_char(at, '$') ? "$" : "", name, NULL);

	scan_space(at);

	g_autofree char *value =
		**at == '"' || **at == '\'' ? scan_quoted(at, error) : scan_until(at, end);

	if (value != NULL)
		tg_form_add(params, marked, value);
	return value != NULL;
}

tg_form *local_params_parse(const char **at, GError **error)
{
	g_autoptr(tg_form) params = tg_form_new();
	const char *end = **at == '[' ? "]" : "}";

	*at += **at == '[' ? 1 : 2;
	while (!scan_char(at, *end)) {
		if (params->len >= TG_FORM_MAX_PARAMS) {
			tg_fail(error, TG_ERROR_TOO_LARGE,
				"there are more than %d local parameters", TG_FORM_MAX_PARAMS);
			return NULL;
		}
		if (!parse_param(at, end, params, error))
			return NULL;
	}
	return g_steal_pointer(&params);
}

bool local_params_accept_name(const char *name)
{
	return g_ascii_isalpha(name[0]) &&
	       name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")] == '\0';
}
