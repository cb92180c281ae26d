#include "draft.h"

#include <trimgate/error.h>

#include <string.h>

/* Replaces the first group of the pattern's first match. */
static void draft_replace(GString *draft, const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int start = 0, end = 0;

	if (g_regex_match(regex, draft->str, 0, &match) &&
	    g_match_info_fetch_pos(match, 1, &start, &end))
		g_string_insert(g_string_erase(draft, start, end - start), start, text);
}

void draft_rename(GString *draft, const char *kind, const char *name)
{
	g_autofree char *pattern = g_strdup_printf("^\\[%s (.*)]$", kind);

	draft_replace(draft, pattern, name);
}

bool draft_set(GString *draft, const char *kind, const char *key, const char *value, GError **error)
{
	g_autofree char *pattern = g_strdup_printf("^\\[%s\\b(?s:.*?)^%s = (.*)$", kind, key);
	const char *quote = strpbrk(value, "#;'") != NULL ? "\"" : "";
	g_autofree char *written = g_strconcat(quote, value, quote, NULL);

	if (strpbrk(value, "\"\r\n") != NULL || !g_utf8_validate(value, -1, NULL))
		return tg_fail(error, TG_ERROR_CONFIG,
			       "%s in [%s] must be one line of UTF-8 without double quotes", key,
			       kind);
	draft_replace(draft, pattern, written);
	return true;
}
