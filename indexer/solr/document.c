#include "document.h"

char *document_id(const char *source, const char *key)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);

	return g_strdup_printf("%s:%.32s", source, hash);
}

void document_complete(json_t *fields, const char *id, const char *source,
		       const struct tokens *tokens)
{
	const char *name;
	json_t *value;
	void *next;

	json_object_foreach_safe (fields, next, name, value)
		if (name[0] == '_' || g_str_has_prefix(name, "allow_token_") ||
		    g_str_has_prefix(name, "deny_token_"))
			json_object_del(fields, name);
	json_object_set_new(fields, "id", json_string(id));
	json_object_set_new(fields, "source", json_string(source));
	json_object_update(fields, tokens->fields);
}

json_t *document_token_update(const char *id, const struct tokens *tokens)
{
	json_t *update = json_pack("{ss si}", "id", id, "_version_", 1);
	const char *name;
	json_t *values;

	json_object_foreach (tokens->fields, name, values)
		json_object_set_new(update, name, json_pack("{sO}", "set", values));
	return update;
}

json_t *document_time(int64_t microseconds)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);
	g_autofree char *text = time != NULL ? g_date_time_format_iso8601(time) : NULL;

	return json_string(text);
}
