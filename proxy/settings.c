#include "settings.h"

static const struct tg_setting table[] = {
	{ TG_SETTING(proxy_settings, listener, GROUP), .group = tg_listener_table },
	{ TG_SETTING(proxy_settings, identity, GROUP), .group = identity_settings_table },
	{ TG_SETTING(proxy_settings, search, GROUP), .group = search_settings_table },
	{ 0 },
};

bool proxy_settings_read(struct tg_config *config, struct proxy_settings *settings_out,
			 GError **error)
{
	struct proxy_settings settings = { 0 };

	if (!tg_section_read(tg_config_section(config, "proxy"), table, &settings, error) ||
	    !identity_settings_finish(config, &settings.identity, error) ||
	    !tg_solr_settings_read(config, &settings.solr, error))
		return false;
	*settings_out = settings;
	return true;
}
