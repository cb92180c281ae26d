#pragma once

#include "settings.h"
#include "state/troubles.h"

#include <trimgate/json.h>

/* A source's status, as the command and the admin API give it; docs/indexing.md has the shape. */

json_t *report_source(const struct indexer_settings *settings, const struct source_settings *source,
		      struct state *state);

json_t *report_trouble(const struct source_settings *source, const struct trouble *trouble);

/* Files and folders together. */
int64_t report_count(struct state *state, enum condition condition);

/* Those that failed or are waiting. */
int64_t report_count_failed(struct state *state);

/* Fails, saying what to do, if anything failed, is waiting or is held. */
bool report_check_complete(struct state *state, GError **error);
