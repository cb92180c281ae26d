#pragma once

#include "subject.h"

/* The fields that verdict_new() needs, for Solr's fl. */
extern const char verdict_fields[];

/*
 * Judges a document's token fields as the proxy would. Returns {"allows", "rules"}, where "rules"
 * has the sorted texts under "file" and "share".
 */
json_t *verdict_new(json_t *fields, const struct subject *subject, GError **error);
