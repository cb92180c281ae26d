#pragma once

#include <stdint.h>

/* The control words of RTF that bear on its text. */

/* Where the characters of a group go. */
enum destination {
	TO_TEXT,
	TO_NOWHERE, /* nor do those of any group inside it */
	TO_INFO,    /* nowhere, but for the groups inside it */
	TO_UNICODE, /* nowhere, but for the Unicode half of a pair of groups */
	TO_FONTS,
	TO_TITLE,
	TO_AUTHOR,
	TO_OBJECT,
};

enum action {
	CHARACTER,
	DESTINATION,
	PARAGRAPHS, /* a destination of text that stands apart */
	BINARY,
	CODE_PAGE,
	DEFAULT_FONT,
	FONT,
	FONT_CHARSET,
	FONT_CODE_PAGE,
	PLAIN,
	UNICODE,
	UNICODE_SKIP,
};

struct rtf_word {
	const char *name;
	enum action action;
	int value; /* a character, a destination, or the code page of a word without a number */
};

/* NULL for any other word. */
const struct rtf_word *rtf_word_find(const char *name);

/* The code page for a value of \fcharset, or 0 for the document's own. */
unsigned rtf_charset_code_page(uint8_t charset);
