#pragma once

#include <glib.h>

enum {
	EXTRACT_MAX_TEXT = 1 << 20
};

/* Returns the start of the file as text if it is UTF-8, and otherwise NULL. */
char *extract_plain_text(int fd);
