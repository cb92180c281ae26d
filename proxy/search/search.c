#include "search.h"

#include "decode.h"
#include "identity/caller.h"
#include "policy/policy.h"
#include "refusal.h"
#include "relay.h"
#include "trim/collection.h"

#include <trimgate/error.h>

struct searches {
	const struct proxy_settings *settings;
	struct users *users;
	struct collection *collection;
};

/* One request on its way through the stages: route, decode, identify, check, filter, relay. */
struct search {
	struct searches *searches;
	struct tg_request *request;
	char *solr_path;
	tg_form *params;
};

static void search_free(struct search *search)
{
	g_clear_pointer(&search->params, g_array_unref);
	g_free(search->solr_path);
	g_free(search);
}

static bool search_route(struct search *search, GError **error)
{
	const char *collection = search->searches->settings->solr.collection;
	g_auto(GStrv) parts = g_strsplit(tg_request_path(search->request), "/", 5);
	size_t count = g_strv_length(parts);

	search->solr_path = g_strconcat(collection, "/select", NULL);
	if (count >= 4 && g_str_equal(parts[1], "solr") && g_str_equal(parts[2], collection) &&
	    g_str_equal(parts[3], "select") && (count == 4 || parts[4][0] == '\0'))
		return true;
	return tg_fail(error, TG_ERROR_NOT_FOUND, "the proxy serves /solr/%s", search->solr_path);
}

static bool search_send(const struct search *search, const struct user *user, GError **error)
{
	g_autoptr(tg_form) safe = policy_apply(search->params, error);
	g_autoptr(filter) trim =
		safe ? collection_filter(search->searches->collection, user, error) : NULL;

	if (trim == NULL)
		return false;

	GString *form = g_string_sized_new(trim->encoded->len + 512);

	/* The filter comes first: Solr takes the first value of a parameter. */
	g_string_append_len(form, trim->encoded->str, trim->encoded->len);
	tg_form_encode(form, safe);

	g_autoptr(GBytes) body = g_string_free_to_bytes(form);
	struct tg_call call = {
		.peer = &search->searches->settings->solr.peer,
		.path = search->solr_path,
		.content_type = TG_FORM_CONTENT_TYPE,
		.body = body,
	};

	relay_start(search->request, &call);
	return true;
}

static void search_continue(const struct user *user, const GError *failure, void *data)
{
	struct search *search = data;
	g_autoptr(GError) error = NULL;

	if (user == NULL || !search_send(search, user, &error))
		refuse_with_error(search->request, failure ?: error);
	search_free(search);
}

void searches_serve(struct searches *searches, struct tg_request *request)
{
	struct search *search = g_new0(struct search, 1);
	g_autoptr(GError) error = NULL;

	search->searches = searches;
	search->request = request;
	if (search_route(search, &error) && (search->params = decode_request(request, &error)))
		caller_identify(searches->users, request, search->params, search_continue, search);
	else
		search_continue(NULL, error, search);
}

struct searches *searches_new(const struct proxy_settings *settings, struct users *users,
			      GError **error)
{
	struct searches searches = { settings, users,
				     collection_open(&settings->solr.peer,
						     settings->solr.collection, error) };

	return searches.collection != NULL ? g_memdup2(&searches, sizeof(searches)) : NULL;
}

void searches_free(struct searches *searches)
{
	if (searches == NULL)
		return;
	collection_close(searches->collection);
	g_free(searches);
}

bool searches_are_available(struct searches *searches)
{
	return collection_is_available(searches->collection);
}
