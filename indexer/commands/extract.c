#include "extract.h"

#include "extract/extractor.h"

#include <trimgate/error.h>
#include <trimgate/json.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool extract_file(struct extractor *extractor, const struct extract_settings *settings,
			 const char *path, struct extraction *found, GError **error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	bool done = true;

	if (fd < 0)
		return tg_fail(error, TG_ERROR_FAILED, "%s: %s", path, g_strerror(errno));
	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		done = tg_fail(error, TG_ERROR_FAILED, "%s is not a regular file", path);
	else if (status.st_size > settings->max_file_size)
		*found = extraction_of_oversized(settings);
	else
		done = extractor_run(extractor, fd, found, error);
	close(fd);
	return done;
}

/* A document's control characters must not reach the terminal. */
static void print_safely(const char *text)
{
	for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
		if (*at == '\n' || !g_unichar_iscntrl(g_utf8_get_char(at)))
			fwrite(at, 1, g_utf8_next_char(at) - at, stdout);
	}
	putchar('\n');
}

static void print_extraction(const char *path, const struct extraction *found, bool as_json)
{
	g_autofree char *file = g_utf8_make_valid(path, -1);
	g_autoptr(json_t) fields = json_pack(
		"{ss ss* ss* ss* ss* ss ss*}", "file", file, "content_type", found->content_type,
		"title", found->title, "author", found->author, "problem", found->problem, "recipe",
		found->recipe, "content", found->text);
	const char *name;
	json_t *value;

	if (as_json) {
		json_dumpf(fields, stdout, JSON_COMPACT);
		putchar('\n');
		return;
	}
	json_object_foreach (fields, name, value) {
		printf("%s:%c", name, g_str_equal(name, "content") ? '\n' : ' ');
		print_safely(json_string_value(value));
	}
}

bool command_extract(const struct invocation *invocation, GError **error)
{
	const struct extract_settings *settings = &invocation->settings->extract;
	bool done = true;

	if (invocation->arguments[0] == NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "name a file to extract; see --help");

	struct extractor *extractor = extractor_new(settings);

	for (char **path = invocation->arguments; done && *path != NULL; path++) {
		struct extraction found = { 0 };

		done = extract_file(extractor, settings, *path, &found, error);
		if (done)
			print_extraction(*path, &found, invocation->json);
		extraction_clear(&found);
	}
	extractor_free(extractor);
	return done;
}
