#pragma once

#include "words.h"

/* A misspelt word, and what it might have meant. */
struct misspelling {
	const struct word *word;
	GArray *candidates; /* of struct candidate, best first; never empty */
};

/* Returns up to most choices, best first. Each is an array of one rank for each misspelling. */
GPtrArray *collation_choices(const GArray *misspellings, size_t most);

/* Returns the typed text with a choice's corrections. */
char *collation_text(const char *typed, const GArray *misspellings, const guint8 *choice);

/* Returns Solr's extended description of a choice. */
json_t *collation_describe(const char *typed, const GArray *misspellings, const guint8 *choice,
			   gint64 hits);
