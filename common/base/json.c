#include <trimgate/json.h>

static int append_chunk(const char *chunk, size_t size, void *text)
{
	g_string_append_len(text, chunk, size);
	return 0;
}

GBytes *tg_json_dump(const json_t *value)
{
	GString *text = g_string_new(NULL);

	json_dump_callback(value, append_chunk, text, JSON_COMPACT | JSON_ENCODE_ANY);
	return g_string_free_to_bytes(text);
}

json_t *tg_json_load(GBytes *text)
{
	return json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), 0, NULL);
}

const char *tg_json_string(const json_t *value)
{
	return json_string_value(value) ?: "";
}

json_t *tg_json_text(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	return json_string_nocheck(valid);
}

json_t *tg_json_at(json_t *value, ...)
{
	va_list keys;

	va_start(keys, value);
	for (const char *key; (key = va_arg(keys, const char *)) != NULL;)
		value = json_object_get(value, key);
	va_end(keys);
	return value;
}
