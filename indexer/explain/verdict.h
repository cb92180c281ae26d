#pragma once

#include "subject.h"

/* The fields that verdict_new() needs, for Solr's fl. */
extern const char verdict_fields[];

/*
 * Judges a document's token fields as the proxy would. Returns {"allows", "rules"}, where "rules"
 * has the sorted texts under "file" and "share".
 */
json_t *verdict_new(json_t *fields, const struct subject *subject, GError **error);

/* Returns the sorted texts of the rules whose pieces are in this JSON array. */
GPtrArray *verdict_join_rules(json_t *pieces, GError **error);

bool verdict_rule_passes(const char *rule, const struct tg_holdings *user);
