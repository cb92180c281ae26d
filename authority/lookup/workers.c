#include "workers.h"

#include <trimgate/error.h>

/* Real users run out, but made-up names do not: each thread asks for at most 50 a second. */
#define REST_AFTER_UNKNOWN_NAME (20 * G_TIME_SPAN_MILLISECOND)

struct workers {
	GThreadPool *threads;
	unsigned max_waiting;
	workers_fn run;
	void *data;
};

static void workers_run(void *job, void *data)
{
	const struct workers *workers = data;

	if (workers->run(job, workers->data))
		g_usleep(REST_AFTER_UNKNOWN_NAME);
}

struct workers *workers_new(unsigned threads, unsigned max_waiting, workers_fn run, void *data)
{
	struct workers *workers = g_new(struct workers, 1);

	*workers = (struct workers){ NULL, max_waiting, run, data };
	workers->threads = g_thread_pool_new(workers_run, workers, threads, TRUE, NULL);
	return workers;
}

void workers_free(struct workers *workers)
{
	if (workers == NULL)
		return;
	g_thread_pool_free(workers->threads, FALSE, TRUE);
	g_free(workers);
}

bool workers_offer(struct workers *workers, void *job, GError **error)
{
	if (g_thread_pool_unprocessed(workers->threads) >= workers->max_waiting)
		return tg_fail(error, TG_ERROR_UNAVAILABLE,
			       "%u questions already wait for the directory", workers->max_waiting);
	return g_thread_pool_push(workers->threads, job, error);
}
