#pragma once

#include "source/source.h"

/* Sources whose records come from a CSV or JSON Lines file, or are pushed to the admin API. */
extern const struct source_kind feed_kind;
