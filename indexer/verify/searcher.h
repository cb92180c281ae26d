#pragma once

#include <trimgate/solr.h>

/* Searches through the proxy, as a frontend does. */
struct searcher;

/* url may be NULL for the address in [proxy] listen. The result borrows from config. */
struct searcher *searcher_new(struct tg_config *config, const char *url, const char *collection,
			      GError **error);
void searcher_free(struct searcher *searcher);
typedef struct searcher searcher;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(searcher, searcher_free)

/* Returns the set of ids that the user finds among a sample of sample.h. */
GHashTable *searcher_find(struct searcher *searcher, const char *user, json_t *sample,
			  GError **error);
