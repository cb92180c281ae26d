#pragma once

#include "options.h"

#include <trimgate/solr.h>

/* Creates the collection, or on a standalone Solr the core, from our configset. */
bool collection_create(const struct tg_solr_settings *solr, const struct setup_options *options,
		       GError **error);
