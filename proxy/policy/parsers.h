#pragma once

#include "rewrite.h"

/* The table of Solr's query parsers that can be made safe. */

struct query {
	tg_form *locals;   /* already rewritten */
	const char *text;  /* the same */
	bool sees_filters; /* Solr parses it where a vector search obeys every fq */
};

struct parser {
	const char *names; /* joined by spaces */
	rewrite_fn rewrite_text;
	/* Optional: adds the filter where the parser would miss it. */
	bool (*finish)(struct rewrite *rewrite, struct query *query, GError **error);
	bool may_be_default; /* as defType, with no local parameters */
	bool nests;	     /* its text is a query, whose parser a local defType names */
};

const struct parser *parser_find(const char *name, GError **error);
