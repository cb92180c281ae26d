#include "service.h"

#include "identity/audit.h"
#include "identity/authenticators.h"
#include "page/page.h"
#include "search/refusal.h"
#include "search/search.h"

enum {
	/* Windows sends Kerberos tickets of up to 48,000 bytes, in Base64. */
	MAX_HEADERS_WITH_TICKET = 96 * 1024
};

struct proxy {
	const struct proxy_settings *settings;
	struct audit *audit;
	struct authenticators *authenticators;
	struct page *page;
	struct users *users;
	struct searches *searches;
};

struct proxy *proxy_open(const struct proxy_settings *settings, GError **error)
{
	const struct identity_settings *identity = &settings->identity;
	struct proxy *proxy = g_new0(struct proxy, 1);

	proxy->settings = settings;
	if ((proxy->audit = audit_open(identity->audit_log, error)) == NULL ||
	    (proxy->authenticators = authenticators_open(identity, error)) == NULL ||
	    (proxy->page = page_open(settings, error)) == NULL ||
	    (proxy->users = users_new(identity, error)) == NULL ||
	    (proxy->searches = searches_new(settings, proxy->users, error)) == NULL)
		g_clear_pointer(&proxy, proxy_close);
	return proxy;
}

void proxy_close(struct proxy *proxy)
{
	if (proxy == NULL)
		return;
	searches_free(proxy->searches);
	users_free(proxy->users);
	page_close(proxy->page);
	authenticators_close(proxy->authenticators);
	audit_close(proxy->audit);
	g_free(proxy);
}

static bool is_open(const char *path, void *context)
{
	const struct proxy *proxy = context;

	return page_is_open(proxy->page, path);
}

static bool authenticate(struct tg_request *request, void *context)
{
	const struct proxy *proxy = context;

	return authenticators_try(proxy->authenticators, request) ||
	       page_authenticate(proxy->page, request);
}

static void handle(struct tg_request *request, void *context)
{
	const struct proxy *proxy = context;

	if (!page_serve(proxy->page, request))
		searches_serve(proxy->searches, request);
}

static void report(const struct tg_request *request, const struct tg_outcome *outcome,
		   void *context)
{
	const struct proxy *proxy = context;

	audit_record(proxy->audit, request, outcome);
}

static bool is_healthy(void *context)
{
	const struct proxy *proxy = context;

	return users_are_available(proxy->users) && searches_are_available(proxy->searches);
}

static void write_metrics(GString *page, void *context)
{
	const struct proxy *proxy = context;

	users_write_metrics(proxy->users, page);
	audit_write_metrics(proxy->audit, page);
	searches_write_metrics(proxy->searches, page);
}

static bool reload(void *context, GError **error)
{
	const struct proxy *proxy = context;

	return audit_reopen(proxy->audit, error) && page_reload(proxy->page, error);
}

struct tg_service proxy_service(struct proxy *proxy)
{
	return (struct tg_service){
		.handle = handle,
		.refuse = refuse,
		.is_healthy = is_healthy,
		.is_open = is_open,
		.authenticate = authenticate,
		.challenges = authenticators_challenges(proxy->authenticators),
		.report = report,
		.write_metrics = write_metrics,
		.reload = reload,
		.context = proxy,
		.max_body = proxy->settings->search.max_body,
		.max_headers = proxy->settings->identity.keytab ? MAX_HEADERS_WITH_TICKET : 0,
	};
}
