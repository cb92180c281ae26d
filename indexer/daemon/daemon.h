#pragma once

#include "runner.h"

/* The runners of one reading of the configuration. Counted, so that a request outlives a reload. */
struct crew {
	struct tg_config *config;
	struct indexer_settings *settings;
	GPtrArray *runners; /* one for each of the settings' sources, in their order */
};

void crew_unref(struct crew *crew);
typedef struct crew crew;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(crew, crew_unref)

struct runner *crew_runner(const struct crew *crew, const struct source_settings *source);

/* Keeps every source in sync, as the state folder's one indexer. */
struct daemon;

struct daemon *daemon_start(const struct indexer_settings *settings, GError **error);
void daemon_stop(struct daemon *daemon);

/* Reads the configuration again. If it is faulty, the old one stays in use. */
bool daemon_reload(struct daemon *daemon, GError **error);

/* Returns a new reference. Thread-safe. */
struct crew *daemon_crew(struct daemon *daemon);
