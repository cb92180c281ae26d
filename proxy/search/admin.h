#pragma once

#include "exchange.h"

/* What clients read below admin/. Neither tells of any document, so neither needs a user. */

void admin_ping(struct exchange *exchange);

/* The schema's fields. Even the names of dynamic ones could come from hidden documents. */
void admin_luke(struct exchange *exchange);
