#pragma once

#include "config.h"
#include "element.h"

/* Reads an <entity> and all in it. parent is NULL for a root. scope names the outer variables. */
struct entity *entity_read(struct element *element, const struct dih_config *config,
			   struct entity *parent, const struct scope *scope, GError **error);
void entity_free(struct entity *entity);
