#pragma once

#include "dictionary.h"

/* Every parameter that a filter refers to starts with this, so no client may send one that does. */
#define FILTER_PARAM_PREFIX "trimgate."

/* Solr's error names this when a handler's invariant has taken the filter's place. */
#define FILTER_REPLACED FILTER_PARAM_PREFIX "replaced"

/* What a collection holds, as far as it shapes the filter. */
struct filter_source {
	struct dictionary *file_rules, *share_rules;
	bool has_compiled_fields;
	bool has_classic_documents;
};

/* The Solr parameters that trim a search for one user. Shared, counted and immutable. */
struct filter {
	GString *encoded;  /* as a form: one or more fq, and the parameters that they refer to */
	const char *query; /* all of the fq as one query, which refers to the same parameters */
};

struct filter *filter_new(const struct filter_source *source, const struct tg_holdings *user);
void filter_unref(struct filter *filter);
typedef struct filter filter;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(filter, filter_unref)
