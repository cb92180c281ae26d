#pragma once

#include "job.h"

/* Runs the query of each cached entity in this one, unless this import has done so. */
bool caches_fill(struct job *job, const struct entity *entity, GError **error);

/* Gives the rows of a cached entity that belong to the rows in scope. */
bool cache_look_up(struct job *job, const struct entity *entity, const struct scope *scope,
		   struct row_sink sink, GError **error);
