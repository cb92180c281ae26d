#include "node.h"

#include <trimgate/error.h>

#include <gio/gio.h>

json_t *node_call(const struct tg_peer *solr, const char *path, GBytes *body, GError **error)
{
	/* The admin API lies where a collection of this name would. */
	g_autoptr(tg_solr) admin = tg_solr_new(solr, "admin");
	g_autoptr(GError) cause = NULL;
	json_t *answer = body != NULL ? tg_solr_post_json(admin, path, body, &cause)
				      : tg_solr_get(admin, path, &cause);

	if (tg_error_is(cause, TG_ERROR_NOT_FOUND))
		tg_fail(error, TG_ERROR_NOT_FOUND,
			"%s is not Solr's address; url in [solr] usually ends in /solr", solr->url);
	else if (tg_error_is(cause, TG_ERROR_UNAVAILABLE))
		tg_fail(error, TG_ERROR_UNAVAILABLE,
			"%s; see that Solr runs and what it logs, or correct url in [solr]",
			cause->message);
	else if (cause != NULL)
		g_propagate_error(error, g_steal_pointer(&cause));
	return answer;
}

void node_facts_clear(struct node_facts *facts)
{
	json_decref(facts->answer);
}

bool node_describe(const struct tg_peer *solr, struct node_facts *facts_out, GError **error)
{
	json_t *answer = node_call(solr, "info/system", NULL, error);

	if (answer == NULL)
		return false;
	*facts_out = (struct node_facts){
		.answer = answer,
		.version = json_string_value(tg_json_at(answer, "lucene", "solr-spec-version", NULL)) ?: "unknown",
		.home = json_string_value(json_object_get(answer, "core_root"))
				?: json_string_value(json_object_get(answer, "solr_home")) ?: "SOLR_HOME",
		.is_cloud = g_strcmp0(json_string_value(json_object_get(answer, "mode")), "solrcloud") == 0,
	};
	return true;
}

bool node_is_on_loopback(const char *url)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
	g_autoptr(GResolver) resolver = g_resolver_get_default();
	g_autolist(GInetAddress) addresses =
		g_resolver_lookup_by_name(resolver, g_uri_get_host(uri), NULL, NULL);

	for (const GList *address = addresses; address != NULL; address = address->next)
		if (!g_inet_address_get_is_loopback(address->data))
			return false;
	return addresses != NULL;
}
