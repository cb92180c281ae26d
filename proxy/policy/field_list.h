#pragma once

#include "rewrite.h"

/* Rules for what says which fields come back. All but the last are rewrite_fn. */

char *field_list_rewrite(struct rewrite *rewrite, const char *value, GError **error);
char *field_list_highlighted(struct rewrite *rewrite, const char *value, GError **error);

/* The childFilter of [child], which may start with a path. */
char *field_list_child_filter(struct rewrite *rewrite, const char *value, GError **error);

/* Whether a request without fl would return token fields. */
bool field_list_is_needed(const struct rewrite *rewrite);
