#pragma once

#include "rewrite.h"

/* Rules for values made of Solr's functions. All but the last are rewrite_fn. */

/* One function, field or constant, or several joined by commas. */
char *function_rewrite(struct rewrite *rewrite, const char *value, GError **error);

/* "f(x)^2 g(y)" */
char *function_boosts(struct rewrite *rewrite, const char *value, GError **error);

/* "f(x) desc, id asc" */
char *function_sort(struct rewrite *rewrite, const char *value, GError **error);

/* Appends the function at *at, rewritten, and moves past it. */
bool function_take(struct rewrite *rewrite, const char **at, GString *out, GError **error);
