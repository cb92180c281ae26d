#include "loose_json.h"

#include "scanner.h"

#include <string.h>

enum {
	MAX_DEPTH = 64
};

static json_t *parse_value(const char **at, unsigned depth, GError **error);

static void skip_blank(const char **at)
{
	for (scan_space(at);; scan_space(at)) {
		if (**at == '#' || g_str_has_prefix(*at, "//")) {
			*at += strcspn(*at, "\n");
		} else if (g_str_has_prefix(*at, "/*")) {
			const char *end = strstr(*at + 2, "*/");

			*at = end != NULL ? end + 2 : strchr(*at, '\0');
		} else {
			return;
		}
	}
}

static bool take(const char **at, char wanted)
{
	skip_blank(at);
	return scan_char(at, wanted);
}

static char *parse_text(const char **at, GError **error)
{
	if (**at == '"' || **at == '\'')
		return scan_quoted(at, error);

	g_autofree char *word = scan_name(at, ".+-$");

	if (word[0] != '\0')
		return g_steal_pointer(&word);
	scan_fail(*at, "a JSON value", error);
	return NULL;
}

static bool parse_member(const char **at, json_t *container, unsigned depth, GError **error)
{
	if (json_is_array(container))
		return json_array_append_new(container, parse_value(at, depth, error)) == 0;

	g_autofree char *key = parse_text(at, error);

	return key != NULL && (take(at, ':') || scan_fail(*at, "a colon", error)) &&
	       json_object_set_new(container, key, parse_value(at, depth, error)) == 0;
}

static json_t *parse_container(const char **at, unsigned depth, GError **error)
{
	char end = *(*at)++ == '{' ? '}' : ']';
	g_autoptr(json_t) container = end == '}' ? json_object() : json_array();

	if (depth > MAX_DEPTH) {
		tg_fail(error, TG_ERROR_TOO_LARGE, "JSON is nested more than %d deep", MAX_DEPTH);
		return NULL;
	}
	while (!take(at, end))
		if (!take(at, ',') && !parse_member(at, container, depth, error))
			return NULL;
	return g_steal_pointer(&container);
}

static json_t *parse_value(const char **at, unsigned depth, GError **error)
{
	skip_blank(at);
	if (**at == '{' || **at == '[')
		return parse_container(at, depth + 1, error);

	bool is_bare = **at != '"' && **at != '\'';
	g_autofree char *text = parse_text(at, error);
	json_t *literal = text && is_bare ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;

	return literal ?: json_string(text);
}

json_t *loose_json_parse(const char *text, GError **error)
{
	skip_blank(&text);

	g_autoptr(json_t) value = *text != '\0' ? parse_value(&text, 0, error) : json_null();

	skip_blank(&text);
	if (value == NULL || (*text != '\0' && !scan_fail(text, "the end of the JSON", error)))
		return NULL;
	return g_steal_pointer(&value);
}

char *loose_json_scalar(const json_t *value)
{
	if (json_is_string(value))
		return g_strdup(json_string_value(value));
	if (json_is_number(value) || json_is_boolean(value))
		return json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	return NULL;
}

json_t *loose_json_list(json_t *value)
{
	return json_is_array(value) ? json_incref(value) : json_pack("[O*]", value);
}
