#pragma once

#include "sql/dih/config.h"

/*
 * Runs an entity's transformers over a row, in their order. scope holds the row. It fails if a
 * column that permissions come from does not exist. This module does no I/O.
 */
bool transform_row(const struct entity *entity, json_t *row, const struct scope *scope,
		   GError **error);
