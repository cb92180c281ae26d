#include "functions.h"

#include "queries.h"
#include "query/local_params.h"
#include "query/scanner.h"
#include "values.h"

#include <string.h>

/* Besides names and numbers, a bare argument may be a date such as NOW/DAY-1YEAR. */
#define BARE_CHARACTERS ".:+-/"
#define FUNCTION_PARSER "{!func}"

enum {
	MAX_CALL_DEPTH = 32
};

/*
 * The functions that depend on one document alone, or on those of a facet's bucket. Each letter
 * says what a leading argument is: t is text, q a query, and r a query that must be trimmed.
 */
static const struct function {
	const char *leading;
	const char *names;
} functions[] = {
	{ "", "abs acos add and asin atan atan2 cbrt ceil concat cos cosh cscore def deg dist div "
	      "double e eq exists exp float floor geodist geohash ghhsin gt gte hsin hypot if int "
	      "isnan linear ln log long lt lte map max min mod mul not or pi pow product rad recip "
	      "rint sin sinh sqedist sqrt strdist sub sum tan tanh vector vectorSimilarity xor" },
	{ "", "agg avg countvals hll missing percentile stddev sumsq unique variance" },
	{ "t", "literal norm" },
	{ "tt", "currency field ms payload termfreq tf" },
	{ "q", "boost query" },
	{ "tq", "childfield" },
	{ "rr", "relatedness uniqueBlock" },
};

struct call {
	struct rewrite *rewrite;
	const char **at;
	GString *out;
	unsigned depth;
};

static bool take_argument(struct call *call, char kind, GError **error);

static const struct function *function_find(const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
		if (names_include(functions[i].names, name))
			return &functions[i];
	tg_fail(error, TG_ERROR_INVALID,
		"the function %.40s is unknown, or depends on hidden documents", name);
	return NULL;
}

/* Some functions read an argument up to the next comma, quotes or not, so none may show. */
static bool take_string(struct call *call, GError **error)
{
	g_autofree char *text = scan_quoted(call->at, error);

	if (text == NULL || !name_check(text, error))
		return false;
	g_string_append_c(call->out, '\'');
	for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		if (g_unichar_isalnum(character) || strchr("_.-", *at) || character > G_MAXUINT16)
			g_string_append_unichar(call->out, character);
		else
			g_string_append_printf(call->out, "\\u%04x", character);
	}
	g_string_append_c(call->out, '\'');
	return true;
}

static bool take_vector(struct call *call, GError **error)
{
	size_t length = 1 + strspn(*call->at + 1, G_CSET_DIGITS "+-.eE, ");

	if ((*call->at)[length] != ']')
		return scan_fail(*call->at, "a vector of numbers", error);
	g_string_append_len(call->out, *call->at, length + 1);
	*call->at += length + 1;
	return true;
}

static char *text_argument(struct rewrite *rewrite, const char *value, GError **error)
{
	return name_check(value, error) ? value_pass(rewrite, value, error) : NULL;
}

static rewrite_fn rule_for(char kind)
{
	switch (kind) {
	case 't':
		return text_argument;
	case 'q':
		return query_rewrite;
	case 'r':
		return query_trimmed;
	default:
		return query_function;
	}
}

static char *take_reference(struct call *call, char kind, GError **error)
{
	g_autofree char *name = scan_name(call->at, ".:");
	g_autoptr(GPtrArray) values = rewrite_resolve(call->rewrite, name);

	if (values->len == 0) {
		tg_fail(error, TG_ERROR_INVALID, "the parameter %s is missing", name);
		return NULL;
	}

	g_autofree char *safe =
		rewrite_nested(call->rewrite, rule_for(kind), values->pdata[0], error);

	return safe != NULL ? rewrite_bind(call->rewrite, safe) : NULL;
}

/* Left to itself, childfield(f) reads q as a block join, even if q passed as a person's text. */
static bool take_main_query(struct call *call, GError **error)
{
	const char *reference = "$q";

	g_string_append_c(call->out, ',');
	return take_argument(&(struct call){ call->rewrite, &reference, call->out }, 'q', error);
}

static bool take_arguments(struct call *call, const char *name, GError **error)
{
	const struct function *function = function_find(name, error);
	size_t count = 0;

	if (function == NULL)
		return false;
	if (++call->depth > MAX_CALL_DEPTH)
		return tg_fail(error, TG_ERROR_TOO_LARGE, "functions are nested more than %d deep",
			       MAX_CALL_DEPTH);
	g_string_append_c(call->out, '(');
	for (; !scan_char(call->at, ')'); count++) {
		if (count > 0 && !scan_char(call->at, ','))
			return scan_fail(*call->at, "a comma or \")\"", error);
		g_string_append(call->out, count > 0 ? "," : "");
		if (!take_argument(call, function->leading[MIN(count, strlen(function->leading))],
				   error))
			return false;
	}
	if (count == 1 && g_str_equal(name, "childfield") && !take_main_query(call, error))
		return false;
	g_string_append_c(call->out, ')');
	call->depth--;
	return true;
}

static bool take_bare(struct call *call, GError **error)
{
	g_autofree char *name = scan_name(call->at, BARE_CHARACTERS);
	const char *after = *call->at;

	if (name[0] == '\0')
		return scan_fail(after, "a function, a field or a constant", error);
	g_string_append(call->out, name);
	if (!scan_char(&after, '('))
		return name_check(name, error);
	*call->at = after;
	return take_arguments(call, name, error);
}

static bool take_argument(struct call *call, char kind, GError **error)
{
	g_autofree char *reference = NULL;

	if (scan_char(call->at, '$'))
		reference = take_reference(call, kind, error);
	else if (local_params_start(*call->at) && kind != 't')
		reference = query_take_inline(call->rewrite, call->at, rule_for(kind), error);
	else if (**call->at == '"' || **call->at == '\'')
		return take_string(call, error);
	else
		return (**call->at == '[' ? take_vector : take_bare)(call, error);
	g_string_append(call->out, reference ?: "");
	return reference != NULL;
}

bool function_take(struct rewrite *rewrite, const char **at, GString *out, GError **error)
{
	if (g_str_has_prefix(*at, FUNCTION_PARSER))
		*at += strlen(FUNCTION_PARSER);
	return take_argument(&(struct call){ rewrite, at, out }, '\0', error);
}

/* Each item is a function and what take_rest() reads after it. */
static char *rewrite_list(struct rewrite *rewrite, const char *at, char separator,
			  bool (*take_rest)(const char **at, GString *out, GError **error),
			  GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	for (scan_space(&at); *at != '\0'; scan_space(&at)) {
		if (out->len > 0)
			g_string_append_c(out, separator);
		if (!function_take(rewrite, &at, out, error) || !take_rest(&at, out, error))
			return NULL;
	}
	return g_string_free(g_steal_pointer(&out), FALSE);
}

static bool take_comma(const char **at, G_GNUC_UNUSED GString *out, GError **error)
{
	return scan_char(at, ',') || **at == '\0' || scan_fail(*at, "a comma or the end", error);
}

static bool take_boost(const char **at, GString *out, G_GNUC_UNUSED GError **error)
{
	size_t length = **at == '^' ? 1 + strspn(*at + 1, G_CSET_DIGITS "+-.eE") : 0;

	g_string_append_len(out, *at, length);
	*at += length;
	return true;
}

static bool take_direction(const char **at, GString *out, GError **error)
{
	scan_space(at);

	const char *start = *at;
	g_autofree char *word = scan_name(at, "");
	g_autofree char *direction = g_ascii_strdown(word, -1);

	if (!names_include("asc desc top bottom", direction))
		return scan_fail(start, "asc or desc", error);
	g_string_append_printf(out, " %s", direction);
	return take_comma(at, out, error);
}

char *function_rewrite(struct rewrite *rewrite, const char *value, GError **error)
{
	return rewrite_list(rewrite, value, ',', take_comma, error);
}

char *function_boosts(struct rewrite *rewrite, const char *value, GError **error)
{
	return rewrite_list(rewrite, value, ' ', take_boost, error);
}

char *function_sort(struct rewrite *rewrite, const char *value, GError **error)
{
	return rewrite_list(rewrite, value, ',', take_direction, error);
}
