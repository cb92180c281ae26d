#include "address.h"

#include <trimgate/error.h>
#include <trimgate/peer.h>

#define AUTHORITY_TIMEOUT (15 * G_TIME_SPAN_SECOND)

const struct tg_setting tg_authority_route_table[] = {
	{ "authority", TG_SETTING_LIST, offsetof(struct tg_route_settings, urls), .required = true,
	  .check = tg_peer_check_url },
	{ "authority_ca_file", TG_SETTING_PATH, offsetof(struct tg_route_settings, ca_file),
	  .check = tg_config_check_readable },
	{ 0 },
};

bool tg_authority_peer_read(struct tg_config *config, struct tg_peer *peer_out, GError **error)
{
	static const struct tg_setting key_table[] = {
		{ "key_file", TG_SETTING_PATH, offsetof(struct tg_route_settings, secret_file),
		  .required = true },
		{ 0 },
	};
	struct tg_route_settings route = { 0 };
	struct tg_peer peer = { .name = "the authority", .timeout = AUTHORITY_TIMEOUT };

	if (!tg_section_peek(tg_config_section(config, "proxy"), tg_authority_route_table, &route,
			     error) ||
	    !tg_section_peek(tg_config_section(config, "authority"), key_table, &route, error) ||
	    !tg_peer_route(&peer, &route, config, error))
		return false;
	*peer_out = peer;
	return true;
}

bool tg_peer_check_url(const char *url, GError **error)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
	const char *scheme = uri != NULL ? g_uri_get_scheme(uri) : "";

	if ((!g_str_equal(scheme, "http") && !g_str_equal(scheme, "https")) ||
	    g_strcmp0(g_uri_get_host(uri), "") <= 0 || g_uri_get_query(uri) != NULL ||
	    g_uri_get_fragment(uri) != NULL || strchr(url, ' ') != NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "must look like http://host:port/path");
	if (g_uri_get_userinfo(uri) != NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "must not hold a user or a password");
	return true;
}

bool tg_peer_check_private_url(const char *url, GError **error)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);

	if (uri != NULL && (g_str_equal(g_uri_get_scheme(uri), "https") ||
			    (g_str_equal(g_uri_get_scheme(uri), "http") &&
			     address_host_is_loopback(g_uri_get_host(uri) ?: ""))))
		return true;
	return tg_fail(error, TG_ERROR_CONFIG, "must start with https://");
}
