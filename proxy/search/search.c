#include "search.h"

#include "decode.h"
#include "identity/caller.h"
#include "policy/policy.h"
#include "refusal.h"
#include "relay.h"

#include <trimgate/error.h>

enum {
	MAX_BODY = 2 << 20
};

/* One request on its way through the stages: route, decode, check, resolve, filter, relay. */
struct search {
	struct proxy *proxy;
	struct tg_request *request;
	char *solr_path;
	char *user_name;
	tg_form *params;
};

static void search_free(struct search *search)
{
	g_clear_pointer(&search->params, g_array_unref);
	g_free(search->user_name);
	g_free(search->solr_path);
	g_free(search);
}

static bool search_route(struct search *search, GError **error)
{
	const char *collection = search->proxy->settings->solr.collection;
	g_auto(GStrv) parts = g_strsplit(tg_request_path(search->request), "/", 5);
	size_t count = g_strv_length(parts);

	search->solr_path = g_strconcat(collection, "/select", NULL);
	if (count >= 4 && g_str_equal(parts[1], "solr") && g_str_equal(parts[2], collection) &&
	    g_str_equal(parts[3], "select") && (count == 4 || parts[4][0] == '\0'))
		return true;
	return tg_fail(error, TG_ERROR_NOT_FOUND, "the proxy serves /solr/%s", search->solr_path);
}

static bool search_check(struct search *search, GError **error)
{
	g_autoptr(tg_form) params = decode_request(search->request, error);

	return params != NULL && (search->user_name = caller_take_user(params, error)) != NULL &&
	       (search->params = policy_apply(params, error)) != NULL;
}

static void search_send(const struct search *search, const struct filter *trim)
{
	GString *form = g_string_sized_new(trim->encoded->len + 512);

	/* The filter comes first: Solr takes the first value of a parameter. */
	g_string_append_len(form, trim->encoded->str, trim->encoded->len);
	tg_form_encode(form, search->params);

	g_autoptr(GBytes) body = g_string_free_to_bytes(form);
	struct tg_call call = {
		.peer = &search->proxy->settings->solr.peer,
		.path = search->solr_path,
		.content_type = TG_FORM_CONTENT_TYPE,
		.body = body,
	};

	relay_start(search->request, &call);
}

static void search_continue(const struct user *user, const GError *failure, void *data)
{
	struct search *search = data;
	g_autoptr(GError) error = NULL;
	g_autoptr(filter) trim =
		user != NULL ? collection_filter(search->proxy->collection, user, &error) : NULL;

	if (trim != NULL)
		search_send(search, trim);
	else
		refuse_with_error(search->request, failure ?: error);
	search_free(search);
}

static void search_start(struct tg_request *request, void *proxy)
{
	struct search *search = g_new0(struct search, 1);
	g_autoptr(GError) error = NULL;

	search->proxy = proxy;
	search->request = request;
	if (search_route(search, &error) && search_check(search, &error))
		users_find(search->proxy->users, search->user_name, tg_request_transfers(request),
			   search_continue, search);
	else
		search_continue(NULL, error, search);
}

static bool is_healthy(void *context)
{
	const struct proxy *proxy = context;

	return users_are_available(proxy->users) && collection_is_available(proxy->collection);
}

struct tg_service proxy_service(struct proxy *proxy)
{
	return (struct tg_service){
		.handle = search_start,
		.refuse = refuse,
		.is_healthy = is_healthy,
		.context = proxy,
		.max_body = MAX_BODY,
	};
}
