#pragma once

#include "settings.h"

/* Reads a whole source into Solr and commits. Fails if any part of it could not be read. */
bool pass_run(const struct indexer_settings *settings, const struct source_settings *source,
	      GError **error);
