#pragma once

#include "config.h"
#include "element.h"

/* Reads a <field> of the entity. scope names the variables that it may use. */
struct mapping *mapping_read(struct element *element, const struct entity *entity,
			     const struct scope *scope, GError **error);
void mapping_free(struct mapping *mapping);

/* Whether the name is that of the allow or the deny values, in any letter case. */
bool name_is_of_readers(const char *name);

/* Fails for a column that asks for what is not supported: $skipDoc, or another level of tokens. */
bool column_check(const char *column, GError **error);
