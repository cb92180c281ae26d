#include "settings.h"

static const struct tg_setting gateway_table[] = {
	{ TG_SETTING(tg_listener_settings, gateway_key_file, PATH), .needs = "gateway_header" },
	{ TG_SETTING(tg_listener_settings, gateway_key_dir, PATH), .needs = "gateway_header" },
	{ 0 },
};

static const struct tg_setting table[] = {
	{ TG_SETTING(proxy_settings, listener, GROUP), .group = tg_listener_table },
	{ TG_SETTING(proxy_settings, listener, GROUP), .group = gateway_table },
	{ TG_SETTING(proxy_settings, identity, GROUP), .group = identity_settings_table },
	{ TG_SETTING(proxy_settings, search, GROUP), .group = search_settings_table },
	{ TG_SETTING(proxy_settings, page, GROUP), .group = page_settings_table },
	{ 0 },
};

bool proxy_settings_read(struct tg_config *config, struct proxy_settings *settings_out,
			 GError **error)
{
	struct proxy_settings settings = { 0 };

	if (!tg_section_read(tg_config_section(config, "proxy"), table, &settings, error) ||
	    !tg_authority_peer_read(config, &settings.identity.authority, error) ||
	    !page_settings_default_key(&settings.page, config, error) ||
	    !tg_solr_settings_read(config, &settings.solr, error))
		return false;
	*settings_out = settings;
	return true;
}
