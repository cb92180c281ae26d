#include "extractor.h"

#include <unistd.h>

enum {
	LONGEST_CHARACTER = 4
};

char *extract_plain_text(int fd)
{
	g_autofree char *bytes = g_malloc(EXTRACT_MAX_TEXT);
	ssize_t size = pread(fd, bytes, EXTRACT_MAX_TEXT, 0);
	const char *end = bytes;

	if (size < 0)
		return NULL;
	g_utf8_validate_len(bytes, size, &end);
	/* The limit may cut the last character. */
	if (end - bytes < (size == EXTRACT_MAX_TEXT ? size - LONGEST_CHARACTER : size))
		return NULL;
	return g_strndup(bytes, end - bytes);
}
