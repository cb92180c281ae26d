#pragma once

#include <trimgate/gates.h>

/*
 * How permissions are stored in Solr; docs/architecture.md has the format. A rule is the text of
 * some gates, and its token is a hash of that text.
 */

/* A user needs one token of each of these two fields. */
#define TG_FIELD_FILE_TOKENS "allow_token_compiled"
#define TG_FIELD_SHARE_TOKEN "allow_token_entry"

/* The rules behind those tokens, cut into pieces that fit a Lucene term. */
#define TG_FIELD_FILE_RULES "allow_token_compiled_rule"
#define TG_FIELD_SHARE_RULE "allow_token_entry_rule"

#define TG_OPEN_LEVEL "__nosecurity__"

enum {
	TG_TOKEN_FORMAT = 1,
	TG_TOKEN_LENGTH = 16,
};

void tg_token_of_rule(const char *rule, char token_out[TG_TOKEN_LENGTH + 1]);

/* Appends the rule's pieces, as new strings. */
void tg_rule_split(const char *rule, GPtrArray *pieces);

/* Points at the token that a piece claims, which is not terminated. NULL if it has none. */
const char *tg_piece_token(const char *piece);

/* Puts rules together again from pieces that arrive in any order. */
struct tg_rule_joiner;

struct tg_rule_joiner *tg_rule_joiner_new(void);
void tg_rule_joiner_free(struct tg_rule_joiner *joiner);

/*
 * Sets *rule_out to the rule that this piece completes, or to NULL while pieces are missing. A
 * malformed piece is TG_ERROR_INVALID, and one of a newer format TG_ERROR_FAILED.
 */
bool tg_rule_joiner_add(struct tg_rule_joiner *joiner, const char *piece, char **rule_out,
			GError **error);
