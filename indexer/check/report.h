#pragma once

#include <trimgate/json.h>

#include <stdbool.h>

enum verdict {
	VERDICT_OK,
	VERDICT_SKIPPED,
	VERDICT_WARNING, /* it works, but may hide files or weaken security */
	VERDICT_FAILED,
};

/* Prints each finding at once, unless it gathers them. */
struct report {
	json_t *gathered; /* an array, or NULL */
	unsigned failures;
};

/* One step, taken for one thing such as a host or a source. */
struct step {
	struct report *report;
	const char *name;
	const char *subject;
};

/* A warning or a failure says what to change. Returns false for a failure. */
bool step_say(struct step step, enum verdict verdict, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Reports an error, which names its fix, or without one the success. Returns false for an error. */
bool step_end(struct step step, const GError *error, const char *success);
