#include "policy.h"

#include <trimgate/error.h>

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static bool is_anything(G_GNUC_UNUSED const char *value)
{
	return true;
}

/* Token fields, and the pseudo-fields that switch to another parser. */
static bool names_special_field(const char *text)
{
	return strstr(text, "_token_") || strstr(text, "_query_") || strstr(text, "_val_");
}

static bool is_plain_query(const char *value)
{
	g_auto(GStrv) parts = g_strsplit(value, "\\", -1);
	g_autofree char *unescaped = g_strjoinv(NULL, parts);

	return !strstr(value, "\\u") && !strstr(unescaped, "{!") && !names_special_field(unescaped);
}

static bool is_field_list(const char *value)
{
	g_auto(GStrv) words = g_strsplit_set(value, ", ", -1);

	for (size_t i = 0; words[i] != NULL; i++)
		if (!g_str_equal(words[i], "*") && words[i][strspn(words[i], NAME_CHARACTERS "^.")])
			return false;
	return !names_special_field(value);
}

static bool is_named_fields(const char *value)
{
	return is_field_list(value) && strchr(value, '*') == NULL;
}

static bool is_harmless_parser(const char *value)
{
	return g_str_equal(value, "lucene") || g_str_equal(value, "edismax");
}

static const struct allowed {
	const char *name;
	bool (*accepts)(const char *value);
} allowlist[] = {
	{ "q", is_plain_query },
	{ "fq", is_plain_query },
	{ "q.op", is_anything },
	{ "defType", is_harmless_parser },
	{ "df", is_named_fields },
	{ "qf", is_named_fields },
	{ "mm", is_anything },
	{ "fl", is_field_list },
	{ "sort", is_named_fields },
	{ "start", is_anything },
	{ "rows", is_anything },
	{ "cursorMark", is_anything },
	{ "wt", is_anything },
	{ "indent", is_anything },
	{ "omitHeader", is_anything },
	{ "facet", is_anything },
	{ "facet.field", is_named_fields },
	{ "facet.limit", is_anything },
	{ "facet.mincount", is_anything },
	{ "facet.offset", is_anything },
	{ "facet.prefix", is_anything },
	{ "facet.sort", is_anything },
	{ "hl", is_anything },
	{ "hl.fl", is_named_fields },
	{ "hl.fragsize", is_anything },
	{ "hl.snippets", is_anything },
	{ "hl.tag.pre", is_anything },
	{ "hl.tag.post", is_anything },
};

static bool check_param(const struct tg_param *param, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(allowlist); i++)
		if (g_str_equal(allowlist[i].name, param->name))
			return allowlist[i].accepts(param->value) ||
			       tg_fail(error, TG_ERROR_INVALID,
				       "the value of %s could get around the permission filter",
				       param->name);
	return tg_fail(error, TG_ERROR_INVALID, "the parameter %s is not supported", param->name);
}

tg_form *policy_apply(const tg_form *request, GError **error)
{
	g_autoptr(tg_form) safe = tg_form_new();
	gint64 asked = g_ascii_strtoll(tg_form_get(request, "facet.mincount") ?: "1", NULL, 10);
	/* A count of 0 would list the values of hidden documents. */
	g_autofree char *mincount = g_strdup_printf("%" G_GINT64_FORMAT, MAX(asked, 1));

	tg_form_add(safe, "expandMacros", "false");
	tg_form_add(safe, "echoParams", "none");
	for (size_t i = 0; i < request->len; i++) {
		const struct tg_param *param = tg_form_param(request, i);

		if (!check_param(param, error))
			return NULL;
		tg_form_add(safe, param->name, param->value);
		if (g_str_equal(param->name, "facet.field")) {
			g_autofree char *name =
				g_strdup_printf("f.%s.facet.mincount", param->value);

			tg_form_add(safe, name, mincount);
		}
	}
	return g_steal_pointer(&safe);
}
