#pragma once

#include <trimgate/json.h>

/*
 * Reads JSON as Solr does: with comments, single quotes, bare words and spare commas. Of a
 * repeated key the last counts. A text with no value gives JSON null.
 */
json_t *loose_json_parse(const char *text, GError **error);

/* Returns a string, number or boolean as a parameter's value, and NULL for anything else. */
char *loose_json_scalar(const json_t *value);

/* Returns a new reference to an array as it is, and to anything else as an array of one. */
json_t *loose_json_list(json_t *value);
