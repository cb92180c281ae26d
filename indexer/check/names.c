#include "source/share.h"
#include "steps.h"

#include <gio/gio.h>

static char *host_of(const char *url)
{
	g_autoptr(location) share = location_parse(url, NULL);
	char *host = NULL;

	if (share != NULL)
		return g_strdup(share->server);
	g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL);
	return host ?: g_strdup(url);
}

static void check_name(struct checkup *checkup, GHashTable *seen, const char *url)
{
	g_autofree char *host = host_of(url);

	if (!g_hash_table_add(seen, g_strdup(host)))
		return;

	struct step step = { &checkup->report, "name resolution", host };
	g_autoptr(GResolver) resolver = g_resolver_get_default();
	g_autolist(GInetAddress) addresses = g_resolver_lookup_by_name(resolver, host, NULL, NULL);
	g_autofree char *first = addresses ? g_inet_address_to_string(addresses->data) : NULL;

	if (first != NULL) {
		step_say(step, VERDICT_OK, "%s", first);
		return;
	}
	step_say(step, VERDICT_FAILED,
		 "it does not resolve; correct the url %s, or have this host use the domain's DNS "
		 "servers",
		 url);
	g_hash_table_add(checkup->unresolved_hosts, g_steal_pointer(&host));
}

static void check_each_name(struct checkup *checkup, GHashTable *seen, const char *const *urls)
{
	for (; *urls != NULL; urls++)
		check_name(checkup, seen, *urls);
}

void check_names(struct checkup *checkup)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const GPtrArray *domains = tg_directory_domains(checkup->directory);
	const GPtrArray *sources = checkup->settings->sources;

	for (size_t i = 0; i < domains->len; i++)
		check_each_name(checkup, seen, tg_domain_settings(domains->pdata[i])->url);
	for (size_t i = 0; i < sources->len; i++) {
		const struct share_settings *share = share_settings_of(sources->pdata[i]);

		if (share != NULL)
			check_name(checkup, seen, share->own.smb.url);
	}
	check_each_name(checkup, seen, checkup->settings->solr.route.urls);
}

bool checkup_resolves(const struct checkup *checkup, const char *url)
{
	g_autofree char *host = host_of(url);

	return !g_hash_table_contains(checkup->unresolved_hosts, host);
}
