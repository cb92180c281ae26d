#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdint.h>

/*
 * Writes Prometheus's text format. There is no registry: each module keeps its own numbers, and
 * appends them to the page when it is asked for. Every name gets the prefix "trimgate_".
 */

enum tg_metric_type {
	TG_METRIC_COUNTER, /* its name ends in _total */
	TG_METRIC_GAUGE,
	TG_METRIC_HISTOGRAM,
};

/* Appends a metric that has one value and no labels. */
void tg_metric_write(GString *page, const char *name, enum tg_metric_type type, const char *help,
		     double value);

/* Starts a metric with labels. All of its samples must follow before the next one starts. */
void tg_metric_begin(GString *page, const char *name, enum tg_metric_type type, const char *help);

/* Takes a NULL-terminated list of label names and values. A value may be any text. */
void tg_metric_sample(GString *page, const char *name, double value, ...) G_GNUC_NULL_TERMINATED;

enum {
	TG_HISTOGRAM_BUCKETS = 16
};

/* Durations from 100 microseconds to a minute. It starts as zeros, and is thread-safe. */
struct tg_histogram {
	atomic_uint_fast64_t counts[TG_HISTOGRAM_BUCKETS];
	atomic_uint_fast64_t microseconds;
};

void tg_histogram_observe(struct tg_histogram *histogram, int64_t microseconds);
void tg_histogram_add(struct tg_histogram *sum, const struct tg_histogram *part);

/* The name ends in _seconds. */
void tg_histogram_write(const struct tg_histogram *histogram, GString *page, const char *name,
			const char *help);
