#pragma once

#include "settings.h"
#include "subject.h"

/* Returns the explanation that docs/explain.md describes. Its process must have one thread. */
json_t *report_new(const struct indexer_settings *settings, const struct subject *subject,
		   const char *path, GError **error);
