#pragma once

#include <trimgate/http_server.h>
#include <trimgate/solr.h>

struct proxy_settings {
	struct tg_listener_settings listener;
	const char *authority;
	const char *authority_key_file; /* key_file in [authority] */
	struct tg_solr_settings solr;
};

/* The result borrows from config. */
bool proxy_settings_read(struct tg_config *config, struct proxy_settings *settings_out,
			 GError **error);
