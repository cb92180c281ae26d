#pragma once

#include "exchange.h"

/* Chooses the handler for a path below the collection, and prepares the parameters for it. */
bool stages_prepare(struct exchange *exchange, const char *path, GError **error);

/* Takes an exchange that has its filter through policy, seeds, suggestions, spelling and relay. */
void stages_run(struct exchange *exchange);
