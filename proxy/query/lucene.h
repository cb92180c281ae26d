#pragma once

#include <glib.h>
#include <stdbool.h>

/* Splits a query in Lucene's syntax into the tokens that Solr's grammar would. */

enum lucene_kind {
	LUCENE_SPACE,  /* or a comment */
	LUCENE_FIELD,  /* with its colon */
	LUCENE_TERM,   /* a word or a phrase */
	LUCENE_NESTED, /* {!parser ...}text */
	LUCENE_OPEN,
	LUCENE_CLOSE,
	LUCENE_OTHER,
};

struct lucene_token {
	enum lucene_kind kind;
	GString *text; /* in a spelling that Solr reads as this one token */
};

/* Reads the token at *at, which must not be the end, into token. */
bool lucene_next(const char **at, struct lucene_token *token, GError **error);

/* Returns a field's name or a term's text, without colon, quotes and escapes. */
char *lucene_value(const struct lucene_token *token);

/* For a query that excludes each of its clauses, returns one for all the rest. Otherwise NULL. */
char *lucene_complete_negative(const char *text);

/* Appends text so that all of it is one term. */
void lucene_escape(GString *out, const char *text);

/*
 * For what a person typed, which need not be well-formed: escapes each colon after a name that
 * is_refused() holds for, so that it is searched as text.
 */
char *lucene_disarm_fields(const char *text, bool (*is_refused)(const char *name));
