#pragma once

#include <glib.h>

/* Files that were installed with this program, found from its own place. */

/* Returns the path of a program beside this one or on the PATH, or NULL. */
char *installation_program(const char *name);

/* Returns the path of a file or folder under share/trimgate. */
char *installation_data_path(const char *name);

char *installation_read(const char *name, GError **error);

/* Returns the paths of the files below a folder of data, relative to that folder. */
GPtrArray *installation_list(const char *name, GError **error);
