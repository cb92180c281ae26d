#pragma once

#include "extract/settings.h"

#include <trimgate/http_server.h>
#include <trimgate/solr.h>

/* A [source NAME] section. */
struct source_settings {
	const char *name;
	struct tg_section *section;
	const struct source_kind *kind;
	void *own; /* the settings of that kind */

	int64_t max_loss; /* percent of the files that one pass may delete */
	int64_t max_rate; /* files a second; 0 for no limit */
	int64_t full_interval, sweep_interval;
	const char *const *full_windows;
	bool notify;
};

struct indexer_settings {
	struct tg_config *config;
	const char *state_dir;
	struct tg_listener_settings listener;
	struct extract_settings extract;
	struct tg_solr_settings solr;
	GPtrArray *sources; /* struct source_settings */
};

/* The result borrows from config. */
struct indexer_settings *indexer_settings_read(struct tg_config *config, GError **error);
void indexer_settings_free(struct indexer_settings *settings);
typedef struct indexer_settings indexer_settings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(indexer_settings, indexer_settings_free)

const struct source_settings *indexer_settings_source(const struct indexer_settings *settings,
						      const char *name, GError **error);
