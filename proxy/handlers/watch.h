#pragma once

#include "policy/policy.h"
#include "profile.h"

#include <trimgate/solr.h>

/* Follows the schema and handlers of a collection, or of all behind an alias. Thread-safe. */
struct watch;

/* handlers names those to serve beside the standard ones. It borrows every argument. */
struct watch *watch_start(const struct tg_peer *solr, const char *collection,
			  const char *const *handlers, const struct policy *policy, GError **error);
void watch_stop(struct watch *watch);

/* Fails while the configuration cannot be read, since a handler may have become unsafe. */
struct profile *watch_profile(struct watch *watch, GError **error);
