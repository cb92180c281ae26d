#pragma once

#include <trimgate/solr.h>

/* Returns up to size of a source's documents, at random, as an array of {"id", "path"}. */
json_t *sample_draw(struct tg_solr *solr, const char *source, int size, GError **error);
