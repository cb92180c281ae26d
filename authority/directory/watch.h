#pragma once

#include "outline.h"

#include <stdatomic.h>

/* Follows one domain's change feed, and keeps its outline up to date. Thread-safe. */
struct watch;

/*
 * Adds to *generation after each change that may alter some user's answer. Fails if the domain
 * refuses our settings; one that does not answer is waited for.
 */
struct watch *watch_start(struct tg_domain *domain, atomic_uint *generation, GError **error);
void watch_stop(struct watch *watch);

const char *watch_name(const struct watch *watch);

/* Whether a controller answers. */
bool watch_is_healthy(struct watch *watch);

/* Whether the feed works, so that a change would be noticed. */
bool watch_is_live(const struct watch *watch);
unsigned watch_feed_reads(const struct watch *watch);

/* Returns a new reference to an outline no older than max_age. May block. */
struct outline *watch_outline(struct watch *watch, int64_t max_age, GError **error);
