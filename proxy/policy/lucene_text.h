#pragma once

#include "rewrite.h"

/* The rewrite_fn for text in Lucene's syntax, with the queries that are nested in it. */
char *lucene_text_rewrite(struct rewrite *rewrite, const char *text, GError **error);
