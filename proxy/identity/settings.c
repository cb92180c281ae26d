#include "settings.h"

#include <trimgate/http_client.h>

const struct tg_setting identity_settings_table[] = {
	{ TG_SETTING(identity_settings, authority, TEXT), .required = true,
	  .check = tg_peer_check_url },
	{ 0 },
};

bool identity_settings_finish(struct tg_config *config, struct identity_settings *settings,
			      GError **error)
{
	static const struct tg_setting table[] = {
		{ "key_file", TG_SETTING_PATH,
		  offsetof(struct identity_settings, authority_key_file), .required = true },
		{ 0 },
	};

	return tg_section_peek(tg_config_section(config, "authority"), table, settings, error);
}
