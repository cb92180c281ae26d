#include "settings.h"

static const struct tg_setting proxy_table[] = {
	{ TG_SETTING(proxy_settings, listener, GROUP), .group = tg_listener_table },
	{ TG_SETTING(proxy_settings, authority, TEXT), .required = true,
	  .check = tg_peer_check_url },
	{ 0 },
};

static const struct tg_setting authority_table[] = {
	{ "key_file", TG_SETTING_PATH, offsetof(struct proxy_settings, authority_key_file),
	  .required = true },
	{ 0 },
};

bool proxy_settings_read(struct tg_config *config, struct proxy_settings *settings_out,
			 GError **error)
{
	struct proxy_settings settings = { 0 };

	if (!tg_section_read(tg_config_section(config, "proxy"), proxy_table, &settings, error) ||
	    !tg_section_peek(tg_config_section(config, "authority"), authority_table, &settings,
			     error) ||
	    !tg_solr_settings_read(config, &settings.solr, error))
		return false;
	*settings_out = settings;
	return true;
}
