#pragma once

#include "settings.h"
#include "worker/child.h"

/* What was found in one file. Each string is valid UTF-8, or NULL. */
struct extraction {
	char *content_type;
	char *title;
	char *author;
	char *text;
	char *problem; /* why the text is missing or cut short, in words for an admin */
	char *recipe;  /* names the parsers that were used and their versions; never NULL */
};

void extraction_clear(struct extraction *extraction);

/* Whether extracting the same file again would use the same parsers under the same limits. */
bool extraction_is_current(const char *recipe, const struct extract_settings *settings);

/* Turns files into text in a sandboxed child process, for one thread at a time. */
struct extractor;

extern const struct child_role extractor_role;

/* settings must outlive the result. */
struct extractor *extractor_new(const struct extract_settings *settings);
void extractor_free(struct extractor *extractor);

/*
 * fd is a readable regular file. A fault of the file itself succeeds, with a problem. A failure
 * means that no file can be extracted just now, so this one is worth another try later.
 */
bool extractor_run(struct extractor *extractor, int fd, struct extraction *extraction_out,
		   GError **error);

/* The result for a file past max_file_size, which is not read. */
struct extraction extraction_of_oversized(const struct extract_settings *settings);
