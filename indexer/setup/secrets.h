#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * These create a file in a folder unless it exists. Its owner may read it, and so may the group,
 * if that exists and we may give files to it.
 */

bool secret_generate(const char *folder, const char *name, const char *group, GError **error);

/* Asks for the account's password, on the terminal if there is one. */
bool secret_ask(const char *folder, const char *name, const char *group, const char *account,
		GError **error);
