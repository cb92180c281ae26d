#pragma once

#include "dialect.h"

#include <stddef.h>

/* Reads just enough SQL to tell code from strings, names, comments and ${variables}. */

enum lexeme_kind {
	LEXEME_CODE, /* one character */
	LEXEME_STRING,
	LEXEME_NAME, /* in quotes */
	LEXEME_COMMENT,
	LEXEME_VARIABLE,
};

struct lexeme {
	enum lexeme_kind kind;
	size_t length; /* with its quotes */
};

/* sql is not empty. A quote that is never closed is code, for the database to refuse. */
struct lexeme lexeme_at(const char *sql, const struct dialect *dialect);

/* The text that a string stands for. Its variables stay as they are. */
char *lexeme_unquote(const char *sql, struct lexeme string, const struct dialect *dialect);

enum mask_depth {
	MASK_NOTHING,
	MASK_SUBQUERIES,
	MASK_PARENTHESES,
};

/*
 * Returns ASCII text of the same length, for patterns to look at. Each character of a string or a
 * variable becomes "$" and of a name "_"; comments, and what depth says, become spaces.
 */
char *sql_mask(const char *sql, const struct dialect *dialect, enum mask_depth depth);

/* Where the pattern first matches in any letter case, or -1. */
ptrdiff_t mask_find(const char *mask, const char *pattern);
bool mask_has(const char *mask, const char *pattern);
