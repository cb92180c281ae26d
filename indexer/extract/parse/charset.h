#pragma once

#include "parse.h"

enum {
	CODE_PAGE_UTF16 = 1200,
	CODE_PAGE_WESTERN = 1252,
	CODE_PAGE_MAC = 10000,
	CODE_PAGE_LATIN1 = 28591, /* also UTF-16 without its high bytes, in Office */
};

/* Loads the converters, which cannot be done from inside the sandbox. */
void charsets_load(void);

/* Returns the bytes as UTF-8, up to the first NUL. A NULL or unknown charset is detected. */
char *charset_decode(struct span bytes, const char *charset);

/* The same for one of Windows' numbered code pages. */
char *code_page_decode(struct span bytes, unsigned code_page);
void parse_add_encoded(struct parse *parse, struct span bytes, unsigned code_page);
