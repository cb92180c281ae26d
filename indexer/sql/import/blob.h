#pragma once

#include "extract/extractor.h"
#include "sql/row.h"

/* Whether the row of a blob has this column, under Tika's names. */
bool blob_has_column(const char *column);

/*
 * Returns the row that describes a blob. *problem_out says why its text is missing or cut short, or
 * is NULL. It fails as extractor_run() does.
 */
json_t *blob_extract(struct extractor *extractor, const struct extract_settings *settings,
		     const json_t *blob, char **problem_out, GError **error);
