#pragma once

#include "identity/settings.h"
#include "page/settings.h"
#include "search/settings.h"

#include <trimgate/http_server.h>
#include <trimgate/solr.h>

struct proxy_settings {
	struct tg_listener_settings listener;
	struct identity_settings identity;
	struct search_settings search;
	struct page_settings page;
	struct tg_solr_settings solr;
};

/* The result borrows from config. */
bool proxy_settings_read(struct tg_config *config, struct proxy_settings *settings_out,
			 GError **error);
