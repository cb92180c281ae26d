#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Returns compact JSON text. */
GBytes *tg_json_dump(const json_t *value);

/* Returns NULL unless the text is JSON. */
json_t *tg_json_load(GBytes *text);

/* Returns a JSON string's text, and "" for any other value or NULL. */
const char *tg_json_string(const json_t *value);

/* Returns a JSON string, with U+FFFD in place of bytes that are not UTF-8. */
json_t *tg_json_text(const char *text);

/* Follows a NULL-terminated list of keys through nested objects. NULL if one is absent. */
json_t *tg_json_at(json_t *value, ...) G_GNUC_NULL_TERMINATED;
