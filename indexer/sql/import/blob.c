#include "blob.h"

#include "sql/database/odbc.h"

#include <trimgate/error.h>

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct {
	const char *name;
	size_t offset;
} columns[] = {
	{ "text", offsetof(struct extraction, text) },
	{ "title", offsetof(struct extraction, title) },
	{ "dc:title", offsetof(struct extraction, title) },
	{ "Author", offsetof(struct extraction, author) },
	{ "creator", offsetof(struct extraction, author) },
	{ "dc:creator", offsetof(struct extraction, author) },
	{ "meta:author", offsetof(struct extraction, author) },
	{ "Content-Type", offsetof(struct extraction, content_type) },
};

bool blob_has_column(const char *column)
{
	for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
		if (g_ascii_strcasecmp(column, columns[i].name) == 0)
			return true;
	return false;
}

static bool extract_bytes(struct extractor *extractor, const char *bytes, size_t length,
			  struct extraction *extraction_out, GError **error)
{
	int fd = memfd_create("blob", MFD_CLOEXEC);
	bool done =
		fd >= 0 && pwrite(fd, bytes, length, 0) == (ssize_t)length
			? extractor_run(extractor, fd, extraction_out, error)
			: tg_fail(error, TG_ERROR_FAILED, "holding a blob: %s", g_strerror(errno));

	if (fd >= 0)
		close(fd);
	return done;
}

json_t *blob_extract(struct extractor *extractor, const struct extract_settings *settings,
		     const json_t *blob, char **problem_out, GError **error)
{
	size_t length = 0;
	const char *bytes = value_bytes(blob, &length);
	struct extraction extraction = { 0 };

	if (length > (size_t)MIN(settings->max_file_size, ODBC_MAX_VALUE_SIZE))
		extraction = extraction_of_oversized(settings);
	else if (length > 0 && !extract_bytes(extractor, bytes, length, &extraction, error))
		return NULL;

	json_t *row = json_object();

	for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
		json_object_set_new(
			row, columns[i].name,
			json_string(G_STRUCT_MEMBER(char *, &extraction, columns[i].offset))
				?: json_null());
	*problem_out = g_steal_pointer(&extraction.problem);
	extraction_clear(&extraction);
	return row;
}
