#pragma once

#include "handlers/schema.h"

/*
 * Appends names and narrower globs, each followed by a comma, that match what the glob does among
 * the fields with this trait, but no token field. With any_name they also cover names that the
 * schema lacks, such as the labels of nested documents.
 */
void glob_expand(const struct schema *schema, const char *glob, enum field_trait trait,
		 bool any_name, GString *out);
