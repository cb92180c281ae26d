#pragma once

#include <glib.h>

/* Skips the byte-order mark that Windows editors put before UTF-8. */
static inline const char *tg_text_start(const char *text)
{
	return g_str_has_prefix(text, "\ufeff") ? g_utf8_next_char(text) : text;
}
