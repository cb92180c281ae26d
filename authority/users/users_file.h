#pragma once

#include "lookup/identity.h"
#include "settings.h"

/* The users of one [users GROUP] section, read again when its file changes. Thread-safe. */
struct users_file;

struct users_file *users_file_open(const struct users_settings *settings, GError **error);
void users_file_close(struct users_file *file);

const struct users_settings *users_file_settings(const struct users_file *file);
bool users_file_is_healthy(struct users_file *file);

/*
 * Adds up the rows for the name and for its aliases, which may be NULL. While the file is
 * malformed or gone the answer is TG_USER_UNREACHABLE: the edit may have taken a right away.
 */
struct identity *users_file_find(struct users_file *file, const char *name, char *const *aliases);
