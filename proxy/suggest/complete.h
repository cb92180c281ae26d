#pragma once

#include "search/exchange.h"

/* Autocomplete: adds the section "suggest", in the shape of Solr's suggester. */
void complete_start(struct exchange *exchange, exchange_fn next);
