#pragma once

#include "extractor.h"
#include "outcome.h"

/*
 * Has Solr Cell extract a file that no parser of ours knows, without indexing it. Amends found
 * and the outcome. Fails only if Solr Cell could not have read any other file either.
 */
bool solr_cell_extract(const struct extract_settings *settings, int fd, struct extraction *found,
		       struct outcome *outcome, GError **error);
