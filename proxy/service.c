#include "service.h"

#include "search/refusal.h"

static void handle(struct tg_request *request, void *context)
{
	const struct proxy *proxy = context;

	searches_serve(proxy->searches, request);
}

static bool is_healthy(void *context)
{
	const struct proxy *proxy = context;

	return users_are_available(proxy->users) && searches_are_available(proxy->searches);
}

struct tg_service proxy_service(struct proxy *proxy)
{
	return (struct tg_service){
		.handle = handle,
		.refuse = refuse,
		.is_healthy = is_healthy,
		.context = proxy,
		.max_body = proxy->settings->search.max_body,
	};
}
