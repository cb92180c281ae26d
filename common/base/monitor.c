#include <trimgate/error.h>
#include <trimgate/log.h>
#include <trimgate/monitor.h>

struct tg_monitor {
	char *name;
	int64_t interval;
	tg_monitor_job job;
	void *data;
	GThread *thread;
	GAsyncQueue *stop;

	GMutex lock;
	GError *failure;
	int64_t failing_since;
	bool has_worked;
};

static void monitor_record(struct tg_monitor *monitor, GError *failure)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&monitor->lock);

	if (failure == NULL && monitor->failure != NULL)
		tg_log(TG_LOG_INFO, "%s works again", monitor->name);
	if (failure != NULL &&
	    (monitor->failure == NULL || monitor->failure->code != failure->code))
		tg_log(TG_LOG_WARNING, "%s fails: %s", monitor->name, failure->message);
	if (monitor->failure == NULL)
		monitor->failing_since = g_get_monotonic_time();
	g_clear_error(&monitor->failure);
	monitor->failure = failure;
	monitor->has_worked |= failure == NULL;
}

static void *monitor_main(void *data)
{
	struct tg_monitor *monitor = data;

	while (g_async_queue_timeout_pop(monitor->stop, monitor->interval) == NULL) {
		GError *failure = NULL;

		monitor->job(monitor->data, &failure);
		monitor_record(monitor, failure);
	}
	return NULL;
}

struct tg_monitor *tg_monitor_start(const char *name, int64_t interval, tg_monitor_job job,
				    void *data, GError **error)
{
	GError *failure = NULL;

	if (!job(data, &failure) && !tg_error_is(failure, TG_ERROR_UNAVAILABLE)) {
		g_propagate_error(error, failure);
		return NULL;
	}
	struct tg_monitor *monitor = g_new0(struct tg_monitor, 1);

	monitor->name = g_strdup(name);
	monitor->interval = interval;
	monitor->job = job;
	monitor->data = data;
	monitor->stop = g_async_queue_new();
	g_mutex_init(&monitor->lock);
	monitor_record(monitor, failure);
	monitor->thread = g_thread_new("monitor", monitor_main, monitor);
	return monitor;
}

void tg_monitor_stop(struct tg_monitor *monitor)
{
	if (monitor == NULL)
		return;
	g_async_queue_push(monitor->stop, monitor);
	g_thread_join(monitor->thread);
	g_async_queue_unref(monitor->stop);
	g_mutex_clear(&monitor->lock);
	g_clear_error(&monitor->failure);
	g_free(monitor->name);
	g_free(monitor);
}

bool tg_monitor_check(struct tg_monitor *monitor, int64_t grace, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&monitor->lock);

	if (monitor->failure == NULL ||
	    (monitor->has_worked && g_get_monotonic_time() - monitor->failing_since < grace))
		return true;
	return tg_fail(error, TG_ERROR_UNAVAILABLE, "%s", monitor->failure->message);
}
