#pragma once

#include <trimgate/form.h>
#include <trimgate/json.h>

/*
 * What the proxy answers by itself, in the formats of Solr. A tree is JSON, with two additions for
 * the Java types that SolrJ expects.
 */

/* A long, where a JSON integer is an int. */
json_t *tree_long(gint64 number);

/* A NamedList: a map whose names may repeat, and whose JSON depends on json.nl. */
json_t *tree_list(void);
void tree_list_add(json_t *list, const char *name, json_t *taken_value);

/* Returns the names and values of a NamedList or an object in turn, and NULL for anything else. */
json_t *tree_members(json_t *tree);
bool tree_is_list(json_t *tree);

struct tree_format {
	const char *name, *content_type;
	const char *empty; /* an answer with no members */
	/* Adds the members of an object to a whole answer. Fails if it is not in this format. */
	bool (*extend)(GString *answer, json_t *members, const tg_form *params);
};

extern const struct tree_format tree_json, tree_xml, tree_javabin;

/* Returns the format that wt asks for, or NULL if it is none of these. */
const struct tree_format *tree_format_for(const tg_form *params);
