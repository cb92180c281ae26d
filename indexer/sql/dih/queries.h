#pragma once

#include "config.h"
#include "element.h"

/* Reads an entity's pk and its queries, and derives those that a delta import needs. */
bool queries_read(struct entity *entity, struct element *element, const struct scope *scope,
		  GError **error);
void queries_clear(struct entity *entity);
