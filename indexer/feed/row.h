#pragma once

#include "settings.h"

/* Turns the rows of input.h into records. Names ignore letter case. This module does no I/O. */
struct row_shape {
	const struct feed_settings *settings;
	struct fields *fields;
};

#define ALLOW_COLUMN "a column named allow"

/* Fails unless every column has a use, and the source's readers are stated. */
bool row_check_columns(const struct row_shape *shape, const char *const *columns, GError **error);

char *row_id(json_t *row, GError **error);
bool row_has_allow(json_t *row);

/* Returns an object with the members fields, allow and deny of a struct submission. */
json_t *row_record(const struct row_shape *shape, json_t *row, GError **error);
