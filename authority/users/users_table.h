#pragma once

#include "settings.h"

#include <trimgate/principal.h>

/* The contents of one users file. Names ignore letter case. */
struct users_table;

struct users_table *users_table_read(const struct users_settings *settings, GError **error);
void users_table_free(struct users_table *table);

/* Appends the user's tokens to a GArray of tg_principal. Returns whether the user is listed. */
bool users_table_collect(const struct users_table *table, const char *name, GArray *principals);
