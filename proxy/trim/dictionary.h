#pragma once

#include <trimgate/token.h>

/* The rules behind the tokens of one field. It does no I/O and takes no lock. */
struct dictionary;

struct dictionary *dictionary_new(void);
void dictionary_free(struct dictionary *dictionary);

/* Takes one piece of a rule as Solr stores it. A rule that is known already changes nothing. */
bool dictionary_add(struct dictionary *dictionary, const char *piece, GError **error);

size_t dictionary_size(const struct dictionary *dictionary);

/* Appends the tokens whose rules this user passes, joined by commas. */
void dictionary_match(const struct dictionary *dictionary, const struct tg_holdings *user,
		      GString *tokens);
