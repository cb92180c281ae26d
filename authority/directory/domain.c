#include "domain.h"

#include <trimgate/monitor.h>

#define PROBE_INTERVAL (2 * G_TIME_SPAN_SECOND)

struct domain {
	const struct domain_settings *settings;
	GAsyncQueue *idle;
	struct tg_monitor *monitor;
};

static GPtrArray *domain_search_on(struct domain *domain, struct connection *connection,
				   const struct search *search, GError **error)
{
	GPtrArray *entries = connection_search(connection, search, error);

	if (entries != NULL)
		g_async_queue_push(domain->idle, connection);
	else
		connection_close(connection);
	return entries;
}

GPtrArray *domain_search(struct domain *domain, const struct search *search, GError **error)
{
	struct connection *connection = g_async_queue_try_pop(domain->idle);
	GPtrArray *entries = connection ? domain_search_on(domain, connection, search, NULL) : NULL;

	/* Controllers close idle connections, so only a new one's failure counts. */
	if (entries == NULL && (connection = connection_open(domain->settings, error)) != NULL)
		entries = domain_search_on(domain, connection, search, error);
	if (entries == NULL)
		g_prefix_error(error, "domain %s: ", domain->settings->name);
	return entries;
}

static bool domain_probe(void *data, GError **error)
{
	static const char *const attributes[] = { "objectSid", NULL };
	g_autoptr(GPtrArray) entries = domain_search(
		data, &(struct search){ .filter = "(objectClass=*)", .attributes = attributes },
		error);

	return entries != NULL;
}

struct domain *domain_open(const struct domain_settings *settings, GError **error)
{
	struct domain *domain = g_new0(struct domain, 1);

	domain->settings = settings;
	domain->idle = g_async_queue_new_full((GDestroyNotify)connection_close);
	domain->monitor =
		tg_monitor_start("the directory", PROBE_INTERVAL, domain_probe, domain, error);
	if (domain->monitor == NULL)
		g_clear_pointer(&domain, domain_close);
	return domain;
}

void domain_close(struct domain *domain)
{
	if (domain == NULL)
		return;
	tg_monitor_stop(domain->monitor);
	g_async_queue_unref(domain->idle);
	g_free(domain);
}

const struct domain_settings *domain_settings(const struct domain *domain)
{
	return domain->settings;
}

bool domain_is_healthy(struct domain *domain)
{
	return tg_monitor_check(domain->monitor, 0, NULL);
}
