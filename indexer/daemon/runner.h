#pragma once

#include "activity.h"
#include "settings.h"

/* Keeps one source in sync, on a thread of its own. It takes its orders from state/orders.h. */
struct runner;

/* The settings must outlive the result. */
struct runner *runner_start(const struct indexer_settings *settings,
			    const struct source_settings *source);

/* Returns at once. A pass under way is committed, and can be resumed. */
void runner_ask_to_stop(struct runner *runner);
void runner_wait(struct runner *runner);
void runner_free(struct runner *runner);

struct activity *runner_activity(const struct runner *runner);
