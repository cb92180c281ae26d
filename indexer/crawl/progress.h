#pragma once

#include <trimgate/json.h>

#include <stdint.h>

enum pass_mode {
	PASS_FULL,    /* examines everything */
	PASS_SWEEP,   /* looks cheaply for what has changed: folders' permissions, or a delta */
	PASS_CHANGES, /* follows notifications, and tries again what is waiting */
};

/* What a pass has done so far. */
struct progress {
	enum pass_mode mode;
	int64_t started;  /* on the monotonic clock */
	int64_t resumed;  /* how many files had been examined before that */
	int64_t examined; /* files */
	int64_t expected; /* files in all; a guess during a first pass */
	int64_t added, changed, repermitted, deleted;
};

const char *pass_mode_name(enum pass_mode mode);

/* Files a second. */
double progress_rate(const struct progress *progress);

/* Seconds until the end at that rate, or -1 if there is no telling. */
int64_t progress_estimate(const struct progress *progress);

/* An object of the counts, and such an object as words: "3 examined, 1 added". */
json_t *progress_counts(const struct progress *progress);
char *progress_spell_counts(json_t *counts);
