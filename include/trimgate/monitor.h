#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Repeats a job on a thread of its own, and logs when it starts or stops failing. */
struct tg_monitor;

typedef bool (*tg_monitor_job)(void *data, GError **error);

/*
 * Runs the job once before it returns. TG_ERROR_UNAVAILABLE is waited out, because servers start
 * in any order; any other error needs the admin, so it fails the start.
 */
struct tg_monitor *tg_monitor_start(const char *name, int64_t interval, tg_monitor_job job,
				    void *data, GError **error);
void tg_monitor_stop(struct tg_monitor *monitor);

/* Fails as TG_ERROR_UNAVAILABLE if the job has never worked, or has failed for grace or longer. */
bool tg_monitor_check(struct tg_monitor *monitor, int64_t grace, GError **error);
