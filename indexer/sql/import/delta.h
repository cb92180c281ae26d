#pragma once

#include "job.h"

/* Whether the entity, or any in it, has a query for what changed or was deleted. */
bool delta_is_possible(const struct entity *root);

/*
 * Imports the changed records of a root, and removes those that are gone. whole holds the variables
 * under which its query yields every row.
 */
bool delta_import(struct job *job, const struct entity *root, const struct scope *whole,
		  GError **error);
