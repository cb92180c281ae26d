#pragma once

#include "crawl/progress.h"

#include <stdbool.h>

/* Shows a pass's progress on standard error: a bar on a terminal, and plain lines otherwise. */
struct meter {
	const char *source;
	bool on_terminal;
	int64_t next; /* when to show it again */
};

struct meter meter_start(const char *source);
void meter_show(struct meter *meter, const struct progress *progress);
void meter_end(struct meter *meter);
