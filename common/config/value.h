#pragma once

#include <glib.h>

/*
 * Returns what follows a key's "=", without its comment and its quotes. Fails where the text can
 * be read in two ways; the message continues a sentence that starts with the key.
 */
char *value_read(const char *text, GError **error);

/* Removes the quotes around text, if they enclose all of it, and returns text. */
char *value_unquote(char *text);
