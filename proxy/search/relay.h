#pragma once

#include "exchange.h"

/*
 * Sends the exchange's form to Solr and answers it: a success unedited, but for the additions, and
 * an error in our own words.
 */
void relay_start(struct exchange *exchange);
