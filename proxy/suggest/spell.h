#pragma once

#include "search/exchange.h"

/* "Did you mean": adds the section "spellcheck", in the shape of Solr's spellchecker. */
void spell_start(struct exchange *exchange, exchange_fn next);
