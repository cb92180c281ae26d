#pragma once

#include <trimgate/gates.h>

#define RULE_NOBODY "-*"

/*
 * Returns the texts of rules, sorted and never none, such that a user passes the gates exactly if
 * they pass one of the rules. Most rules are "+PRINCIPAL" alone, and many files share them.
 */
GPtrArray *compile_rules(const tg_gates *gates);

/* Returns one rule that says the same as the gates. */
char *compile_whole(const tg_gates *gates);

/* Returns the rule "holds this principal and passes the gates", or NULL if no user could. */
char *compile_for_holders(const tg_gates *gates, tg_principal principal);

/* What a user is known to hold, given that they hold this principal. */
struct tg_holdings *holdings_implied_by(tg_principal principal);
