#include "locator.h"

#include <trimgate/controller.h>
#include <trimgate/error.h>

#include <gio/gio.h>

enum {
	MAX_LISTED = 3,
	MAX_TRIED = 10,
};

#define GREETING_TIMEOUT (5 * G_TIME_SPAN_SECOND)

void located_domain_clear(struct located_domain *domain)
{
	g_free(domain->netbios_name);
	g_strfreev(domain->urls);
}

static bool is_host_name(const char *name)
{
	return g_regex_match_simple("^[a-z0-9_-]+(\\.[a-z0-9_-]+)*$", name,
				    G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* Appends the hosts that a zone's SRV records name, best first (MS-ADTS 6.3.2.3). */
static void add_controllers(GPtrArray *hosts, const char *zone)
{
	g_autoptr(GResolver) resolver = g_resolver_get_default();
	GList *targets = g_resolver_lookup_service(resolver, "ldap", "tcp", zone, NULL, NULL);

	for (const GList *target = targets; target != NULL; target = target->next) {
		g_autofree char *host =
			g_ascii_strdown(g_srv_target_get_hostname(target->data), -1);

		if (is_host_name(host) &&
		    !g_ptr_array_find_with_equal_func(hosts, host, g_str_equal, NULL))
			g_ptr_array_add(hosts, g_steal_pointer(&host));
	}
	g_resolver_free_targets(targets);
}

static char *url_of(const char *host)
{
	return g_strconcat("ldaps://", host, NULL);
}

/* Removes the hosts before the first one that answers. */
static bool greet_any(GPtrArray *hosts, const char *dns_name, struct tg_greeting *greeting_out,
		      GError **error)
{
	struct tg_domain_settings domain = { .dns_name = dns_name, .timeout = GREETING_TIMEOUT };
	g_autoptr(GError) cause = NULL;

	for (size_t tries = 0; hosts->len > 0 && tries < MAX_TRIED; tries++) {
		g_autofree char *url = url_of(hosts->pdata[0]);

		g_clear_error(&cause);
		if (tg_controller_greet(&domain, url, greeting_out, &cause))
			return true;
		g_ptr_array_remove_index(hosts, 0);
	}
	return tg_fail(error, TG_ERROR_UNAVAILABLE,
		       "no controller of %s answers (%s); open port 636 to them, and give them "
		       "certificates for LDAPS",
		       dns_name, cause->message);
}

bool locator_find(const char *dns_name, struct located_domain *domain_out, GError **error)
{
	g_autoptr(GPtrArray) anywhere = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) nearby = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *zone = g_strconcat("dc._msdcs.", dns_name, NULL);
	g_auto(tg_greeting) greeting = { 0 };

	if (!is_host_name(dns_name))
		return tg_fail(error, TG_ERROR_CONFIG,
			       "write the domain's DNS name, such as example.com");
	add_controllers(anywhere, zone);
	if (anywhere->len == 0)
		return tg_fail(error, TG_ERROR_NOT_FOUND,
			       "DNS has no SRV record _ldap._tcp.%s; give the domain's full DNS "
			       "name, and have this host use the domain's DNS servers",
			       zone);
	if (!greet_any(anywhere, dns_name, &greeting, error))
		return false;

	g_autofree char *site_zone = g_strconcat(greeting.client_site, "._sites.", zone, NULL);

	if (is_host_name(site_zone))
		add_controllers(nearby, site_zone);

	const GPtrArray *hosts = nearby->len > 0 ? nearby : anywhere;

	domain_out->netbios_name = g_steal_pointer(&greeting.netbios_name);
	domain_out->urls = g_new0(char *, MAX_LISTED + 1);
	for (size_t i = 0; i < MIN(hosts->len, MAX_LISTED); i++)
		domain_out->urls[i] = url_of(hosts->pdata[i]);
	return true;
}
