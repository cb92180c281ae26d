#include "tree.h"

#define END "</response>"

static void write_members(GString *out, json_t *members);

static const char *element_for(json_t *tree)
{
	static const char *const elements[] = {
		[JSON_OBJECT] = "lst",	[JSON_ARRAY] = "arr", [JSON_STRING] = "str",
		[JSON_INTEGER] = "int", [JSON_REAL] = "long", [JSON_TRUE] = "bool",
		[JSON_FALSE] = "bool",	[JSON_NULL] = "null",
	};

	return elements[json_typeof(tree)];
}

static void write_text(GString *out, const char *text)
{
	g_autofree char *escaped = g_markup_escape_text(text, -1);

	g_string_append(out, escaped);
}

static void write_element(GString *out, const char *name, json_t *tree)
{
	g_autoptr(json_t) members = tree_members(tree);

	g_string_append_printf(out, "<%s", element_for(tree));
	if (name != NULL) {
		g_string_append(out, " name=\"");
		write_text(out, name);
		g_string_append_c(out, '"');
	}
	g_string_append_c(out, '>');
	write_members(out, members);
	for (size_t i = 0; i < json_array_size(tree); i++)
		write_element(out, NULL, json_array_get(tree, i));
	if (json_is_string(tree))
		write_text(out, json_string_value(tree));
	else if (json_is_number(tree))
		g_string_append_printf(out, "%.0f", json_number_value(tree));
	else if (json_is_boolean(tree))
		g_string_append(out, json_is_true(tree) ? "true" : "false");
	g_string_append_printf(out, "</%s>", element_for(tree));
}

static void write_members(GString *out, json_t *members)
{
	for (size_t i = 0; i < json_array_size(members); i += 2)
		write_element(out, json_string_value(json_array_get(members, i)),
			      json_array_get(members, i + 1));
}

static bool extend(GString *answer, json_t *object, G_GNUC_UNUSED const tg_form *params)
{
	const char *end = g_strrstr(answer->str, END);
	g_autoptr(json_t) members = tree_members(object);
	g_autoptr(GString) addition = g_string_new(NULL);

	write_members(addition, members);
	if (end != NULL)
		g_string_insert(answer, end - answer->str, addition->str);
	return end != NULL;
}

const struct tree_format tree_xml = { "xml", "application/xml; charset=UTF-8",
				      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<response>" END,
				      extend };
