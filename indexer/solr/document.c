#include "document.h"

#include <string.h>

char *document_id(const char *source, const char *path)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);

	return g_strdup_printf("%s:%.32s", source, hash);
}

/* NULL for a time outside the years 1 to 9999. */
static char *format_time(int64_t microseconds)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);

	return time != NULL ? g_date_time_format_iso8601(time) : NULL;
}

json_t *document_new(const struct file *file, const struct tokens *tokens)
{
	const char *slash = strrchr(file->path, '/');
	const char *name = slash != NULL ? slash + 1 : file->path;
	const char *dot = strrchr(name, '.');
	g_autofree char *id = document_id(file->source, file->path);
	g_autofree char *url = location_url(file->share, file->path);
	g_autofree char *unc = location_unc(file->share, file->path);
	g_autofree char *folder = g_strndup(unc, strlen(unc) - strlen(name) - 1);
	g_autofree char *extension =
		dot != NULL && dot != name ? g_utf8_strdown(dot + 1, -1) : NULL;
	g_autofree char *modified = format_time(file->modified);
	json_t *document = json_pack(
		"{ss ss ss ss ss ss ss* sI ss* ss* ss*}", "id", id, "source", file->source, "url",
		url, "path", unc, "folder", folder, "name", name, "extension", extension, "size",
		(json_int_t)file->size, "modified", modified, "content_type",
		file->text != NULL ? "text/plain" : NULL, "content", file->text);

	json_object_update(document, tokens->fields);
	return document;
}
