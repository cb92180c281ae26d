#pragma once

#include <glib.h>
#include <stdbool.h>

/* Threads that make the directory's blocking calls, behind a queue of bounded length. */
struct workers;

/* Does the job and frees it. Returns whether it was for a name that nobody has. */
typedef bool (*workers_fn)(void *job, void *data);

struct workers *workers_new(unsigned threads, unsigned max_waiting, workers_fn run, void *data);

/* Finishes the jobs that wait. */
void workers_free(struct workers *workers);

/* Fails as TG_ERROR_UNAVAILABLE when the queue is full. */
bool workers_offer(struct workers *workers, void *job, GError **error);
