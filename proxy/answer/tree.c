#include "tree.h"

/* No object that the proxy builds has a member without a name, or a real number. */
#define LIST_KEY ""

json_t *tree_long(gint64 number)
{
	return json_real((double)number);
}

json_t *tree_list(void)
{
	return json_pack("{s[]}", LIST_KEY);
}

void tree_list_add(json_t *list, const char *name, json_t *taken_value)
{
	json_array_append_new(json_object_get(list, LIST_KEY), json_string(name));
	json_array_append_new(json_object_get(list, LIST_KEY), taken_value);
}

bool tree_is_list(json_t *tree)
{
	return json_is_array(json_object_get(tree, LIST_KEY));
}

json_t *tree_members(json_t *tree)
{
	if (tree_is_list(tree) || !json_is_object(tree))
		return json_incref(json_object_get(tree, LIST_KEY));

	json_t *members = json_array(), *value;
	const char *name;

	json_object_foreach (tree, name, value) {
		json_array_append_new(members, json_string(name));
		json_array_append(members, value);
	}
	return members;
}

const struct tree_format *tree_format_for(const tg_form *params)
{
	static const struct tree_format *const formats[] = { &tree_json, &tree_xml, &tree_javabin };
	const char *name = tg_form_get(params, "wt") ?: "json";

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if (g_str_equal(formats[i]->name, name))
			return formats[i];
	return NULL;
}
