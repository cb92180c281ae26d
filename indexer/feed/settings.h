#pragma once

#include "cell.h"
#include "records/settings.h"

/* The keys of a source whose records come from a file, or are pushed. */
struct feed_settings {
	const char *feed; /* NULL if they are pushed */
	bool push;
	const char *const *ignore_columns;
	struct notation notation;
	struct records_settings records;
};
