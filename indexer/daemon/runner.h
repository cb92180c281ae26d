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

/*
 * Has a pass of this mode start now, whatever the windows, and see this request. Fails as
 * TG_ERROR_BUSY if the source is busy or paused. These three calls are thread-safe.
 */
bool runner_request(struct runner *runner, enum pass_mode mode, const json_t *request,
		    GError **error);

/* Interrupts the pass under way. The next one comes at its usual interval. */
void runner_abort(struct runner *runner);

/* True from a request, or a pass's start, until that pass is committed. */
bool runner_is_busy(struct runner *runner);

struct activity *runner_activity(const struct runner *runner);
