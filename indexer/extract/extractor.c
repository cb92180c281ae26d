#include "extractor.h"

#include <unistd.h>

#define RECIPE "plain"

enum {
	MAX_TEXT = 1 << 20
};

struct extractor {
	const struct extract_settings *settings;
};

const struct child_role extractor_role = { "extractor" };

void extraction_clear(struct extraction *extraction)
{
	g_free(extraction->content_type);
	g_free(extraction->title);
	g_free(extraction->author);
	g_free(extraction->text);
	g_free(extraction->problem);
	g_free(extraction->recipe);
	*extraction = (struct extraction){ 0 };
}

bool extraction_is_current(const char *recipe,
			   G_GNUC_UNUSED const struct extract_settings *settings)
{
	return g_str_equal(recipe, RECIPE);
}

struct extraction extraction_of_oversized(G_GNUC_UNUSED const struct extract_settings *settings)
{
	return (struct extraction){ .problem = g_strdup("it is larger than max_file_size"),
				    .recipe = g_strdup(RECIPE) };
}

struct extractor *extractor_new(const struct extract_settings *settings)
{
	return g_memdup2(&(struct extractor){ settings }, sizeof(struct extractor));
}

void extractor_free(struct extractor *extractor)
{
	g_free(extractor);
}

bool extractor_run(G_GNUC_UNUSED struct extractor *extractor, int fd,
		   struct extraction *extraction_out, G_GNUC_UNUSED GError **error)
{
	g_autofree char *bytes = g_malloc(MAX_TEXT);
	ssize_t size = pread(fd, bytes, MAX_TEXT, 0);

	*extraction_out = (struct extraction){ .recipe = g_strdup(RECIPE) };
	if (size >= 0 && g_utf8_validate_len(bytes, size, NULL)) {
		extraction_out->content_type = g_strdup("text/plain");
		extraction_out->text = g_strndup(bytes, size);
	}
	return true;
}
