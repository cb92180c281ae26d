#pragma once

#include "rewrite.h"

/* The table that says what becomes of each of Solr's parameters. */
struct rules;

struct rule {
	rewrite_fn rewrite;
	const char *names; /* joined by spaces; one that ends in ".*" covers a family */
};

/* admitted names more parameters, which pass unchecked. It may be NULL, and is borrowed. */
struct rules *rules_new(const char *const *admitted);
void rules_free(struct rules *rules);

/* Each returns NULL for a parameter that Solr does not define, which is to be dropped. */
rewrite_fn rules_for_param(const struct rules *rules, const char *name, enum handler_kind kind);
rewrite_fn rules_for_local_param(const struct rules *rules, const char *name);
