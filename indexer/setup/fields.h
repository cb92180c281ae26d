#pragma once

#include <trimgate/solr.h>

/*
 * Adds the fields of our snippets that a collection lacks, and never changes one that it has.
 * schema is the Schema API's object. Returns the names of those added, which may be none.
 */
GPtrArray *fields_add_missing(struct tg_solr *solr, const json_t *schema, GError **error);
