#pragma once

#include "exchange.h"

/* Goes on if the user can see the documents with these ids. A hidden one counts as missing. */
void seeds_check(struct exchange *exchange, GPtrArray *ids, exchange_fn next);
