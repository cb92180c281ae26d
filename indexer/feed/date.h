#pragma once

#include "cell.h"

/* Reads a date, with or without a time. Without a zone it is in UTC. */
json_t *written_date_parse(const char *text, enum date_order order, GError **error);
