#include "setup/node.h"
#include "solr/schema.h"
#include "steps.h"

#include <trimgate/error.h>

#include <gio/gio.h>
#include <ifaddrs.h>
#include <netinet/in.h>

enum {
	OLDEST_MAJOR = 9,
	NEWEST_MAJOR = 10,
	CONNECT_SECONDS = 2,
};

#define CLOSE_SOLR                                                                                 \
	"so anyone who reaches it reads every document; bind Solr to 127.0.0.1, or give it a "     \
	"login and set user and password_file in [solr]"

static bool check_version(struct step step, const struct tg_solr_settings *solr)
{
	g_auto(node_facts) node = { 0 };
	g_autoptr(GError) error = NULL;

	if (!node_describe(&solr->peer, &node, &error))
		return step_end(step, error, NULL);

	int64_t major = g_ascii_strtoll(node.version, NULL, 10);

	if (major < OLDEST_MAJOR || major > NEWEST_MAJOR)
		return step_say(step, major < OLDEST_MAJOR ? VERDICT_FAILED : VERDICT_WARNING,
				"Trimgate is not tested with version %s; use Solr %d or %d",
				node.version, OLDEST_MAJOR, NEWEST_MAJOR);
	return step_say(step, VERDICT_OK, "%s, %s", node.version,
			node.is_cloud ? "SolrCloud" : "standalone");
}

/* A default is no failure, since ManifoldCF's plugin needs it while both are in use. */
static bool check_schema(struct step step, const struct tg_solr_settings *settings)
{
	g_autoptr(tg_solr) solr = tg_solr_new(&settings->peer, settings->collection);
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) field = schema_check(settings, &error)
					  ? tg_solr_field(solr, "allow_token_document", &error)
					  : NULL;

	if (tg_error_is(error, TG_ERROR_NOT_FOUND))
		return step_say(step, VERDICT_FAILED,
				"there is no such collection; run trimgate-indexer setup, or "
				"correct collection in [solr]");
	if (json_object_get(field, "default") != NULL)
		return step_say(step, VERDICT_WARNING,
				"allow_token_document has a default, so a document that another "
				"crawler sends without tokens becomes public; remove the default");
	return step_end(step, error, "it holds documents and tokens safely");
}

static bool answers_anyone(const struct tg_solr_settings *settings, const char *url, GError **error)
{
	struct tg_peer anonymous = { "Solr", url, .timeout = settings->timeout,
				     .ca_file = settings->peer.ca_file };
	g_autoptr(tg_solr) solr = tg_solr_new(&anonymous, settings->collection);
	g_autoptr(json_t) answer = tg_solr_select(solr, error, "q", "*:*", "rows", "0", NULL);

	return answer != NULL;
}

static bool accepts(GInetAddress *address, int port)
{
	g_autoptr(GSocketAddress) target = g_inet_socket_address_new(address, port);
	g_autoptr(GSocket) socket =
		g_socket_new(g_inet_address_get_family(address), G_SOCKET_TYPE_STREAM, 0, NULL);

	if (socket == NULL)
		return false;
	g_socket_set_timeout(socket, CONNECT_SECONDS);
	return g_socket_connect(socket, target, NULL, NULL);
}

/* Returns an address of this host, other than loopback, on which the URL's port is open. */
static char *find_open_address(const char *url)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
	struct ifaddrs *all = NULL;
	char *found = NULL;

	getifaddrs(&all);
	for (const struct ifaddrs *own = all; own != NULL && found == NULL; own = own->ifa_next) {
		if (own->ifa_addr == NULL ||
		    (own->ifa_addr->sa_family != AF_INET && own->ifa_addr->sa_family != AF_INET6))
			continue;

		g_autoptr(GSocketAddress) place = g_socket_address_new_from_native(
			own->ifa_addr, sizeof(struct sockaddr_in6));
		GInetAddress *address =
			g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(place));

		if (!g_inet_address_get_is_loopback(address) &&
		    accepts(address, g_uri_get_port(uri)))
			found = g_inet_address_to_string(address);
	}
	freeifaddrs(all);
	return found;
}

static bool check_exposure(struct step step, const struct tg_solr_settings *solr)
{
	const char *url = step.subject;
	g_autoptr(GError) error = NULL;

	if (!answers_anyone(solr, url, &error) && tg_error_is(error, TG_ERROR_DENIED))
		return step_say(step, VERDICT_OK, "it answers no search without a login");
	if (error != NULL)
		return step_say(step, VERDICT_FAILED,
				"%s; start this node, or take it out of url in [solr]",
				error->message);
	if (!node_is_on_loopback(url))
		return step_say(step, VERDICT_FAILED, "it answers without a login, " CLOSE_SOLR);

	g_autofree char *address = find_open_address(url);

	if (address != NULL)
		return step_say(step, VERDICT_FAILED,
				"it needs no login and listens on %s too, " CLOSE_SOLR, address);
	return step_say(step, VERDICT_OK, "it needs no login, but listens on loopback alone");
}

void check_solr(struct checkup *checkup)
{
	const struct tg_solr_settings *solr = &checkup->settings->solr;
	struct report *report = &checkup->report;

	if (!check_version((struct step){ report, "Solr version", solr->peer.url }, solr) ||
	    !check_schema((struct step){ report, "Solr schema", solr->collection }, solr))
		return;
	check_by_program(checkup, "Solr handlers", "proxy", "--check-handlers",
			 "it can serve them safely");
	for (const char *const *url = solr->route.urls; *url != NULL; url++)
		check_exposure((struct step){ report, "Solr exposure", *url }, solr);
}
