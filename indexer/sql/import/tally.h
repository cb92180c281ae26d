#pragma once

#include "state/state.h"

enum outcome {
	OUTCOME_NONE, /* under way, or cut off by a crash */
	OUTCOME_DONE,
	OUTCOME_ABORTED,
	OUTCOME_FAILED,
};

/* What a source's latest import did. It is kept in the state, so the numbers are stored. */
struct tally {
	int64_t started, ended; /* microseconds since 1970; 0 if it has not */
	int64_t is_delta;
	int64_t outcome;
	int64_t queries, rows;
	int64_t processed, skipped, failed, deleted; /* documents */
};

void tally_save(const struct tally *tally, struct state *state);
struct tally tally_load(struct state *state);

/* Adds the import of another source, as if the two were one. */
void tally_add(struct tally *total, const struct tally *other);
