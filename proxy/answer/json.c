#include "tree.h"

#include <string.h>

static json_t *plain(json_t *tree, const char *style);

/* style is json.nl: map, arrarr, arrmap or flat. */
static json_t *plain_members(json_t *members, const char *style, bool is_map)
{
	json_t *out = is_map ? json_object() : json_array();

	for (size_t i = 0; i < json_array_size(members); i += 2) {
		const char *name = json_string_value(json_array_get(members, i));
		json_t *value = plain(json_array_get(members, i + 1), style);

		if (is_map && json_object_get(out, name) != NULL) {
			json_decref(value);
		} else if (is_map) {
			json_object_set_new(out, name, value);
		} else if (g_str_equal(style, "arrarr")) {
			json_array_append_new(out, json_pack("[so]", name, value));
		} else if (g_str_equal(style, "arrmap")) {
			json_array_append_new(out, json_pack("{so}", name, value));
		} else {
			json_array_append_new(out, json_string(name));
			json_array_append_new(out, value);
		}
	}
	return out;
}

static json_t *plain(json_t *tree, const char *style)
{
	g_autoptr(json_t) members = tree_members(tree);

	if (members != NULL)
		return plain_members(members, style,
				     !tree_is_list(tree) || g_str_equal(style, "map"));
	if (json_is_real(tree))
		return json_integer((json_int_t)json_real_value(tree));
	if (!json_is_array(tree))
		return json_incref(tree);

	json_t *items = json_array();

	for (size_t i = 0; i < json_array_size(tree); i++)
		json_array_append_new(items, plain(json_array_get(tree, i), style));
	return items;
}

static bool extend(GString *answer, json_t *members, const tg_form *params)
{
	const char *end = memrchr(answer->str, '}', answer->len);

	if (end == NULL)
		return false;

	g_autoptr(json_t) object = plain(members, tg_form_get(params, "json.nl") ?: "flat");
	g_autofree char *text = json_dumps(object, JSON_COMPACT | JSON_EMBED);
	g_autofree char *addition =
		g_strconcat(memchr(answer->str, ':', answer->len) ? "," : "", text, NULL);

	g_string_insert(answer, end - answer->str, addition);
	return true;
}

const struct tree_format tree_json = { "json", "application/json; charset=UTF-8", "{}", extend };
