#pragma once

#include "source/source.h"

/* The scan and the watch of feed_kind. */
bool feed_scan(struct pass *pass, GError **error);
void feed_watch(const struct indexer_settings *settings, const struct source_settings *source,
		const struct watch_sink *sink);
