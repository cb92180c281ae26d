#pragma once

#include <glib.h>
#include <stdbool.h>

/* Edits to the text of the example configuration, which keep its comments. */

/* Replaces the name in the heading [KIND NAME]. */
void draft_rename(GString *draft, const char *kind, const char *name);

/* Replaces the value of a key that the section of this kind has. */
bool draft_set(GString *draft, const char *kind, const char *key, const char *value,
	       GError **error);
