#pragma once

#include "access/settings.h"
#include "extract/settings.h"
#include "smb/settings.h"

#include <trimgate/http_server.h>
#include <trimgate/solr.h>

/* A [source NAME] section. */
struct source_settings {
	const char *name;
	struct smb_settings smb;
	struct access_settings access;
	int64_t workers;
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
