#pragma once

#include "catalog.h"

#include <trimgate/solr.h>

/*
 * Keeps a catalog equal to a collection, for one thread at a time. It reads the rules of each
 * shard's new documents. When that may not be enough, and now and then to forget unused rules, it
 * also takes a census: it reads all rules, in pages, spread over several steps.
 */
struct follower;

/* solr and catalog must outlive the result. */
struct follower *follower_new(const struct tg_peer *solr, const char *name,
			      struct catalog *catalog);
void follower_free(struct follower *follower);

/* The first success has read everything. Later steps take under a second. */
bool follower_step(struct follower *follower, GError **error);
