#include <trimgate/error.h>
#include <trimgate/solr.h>

#include <string.h>

static const struct tg_setting table[] = {
	{ "url", TG_SETTING_LIST, offsetof(struct tg_solr_settings, route.urls), .required = true,
	  .check = tg_peer_check_url },
	{ "user", TG_SETTING_TEXT, offsetof(struct tg_solr_settings, route.user),
	  .needs = "password_file" },
	{ "password_file", TG_SETTING_PATH, offsetof(struct tg_solr_settings, route.secret_file),
	  .needs = "user" },
	{ "ca_file", TG_SETTING_PATH, offsetof(struct tg_solr_settings, route.ca_file),
	  .check = tg_config_check_readable },
	{ TG_SETTING(tg_solr_settings, collection, TEXT), .required = true,
	  .check = tg_solr_check_name },
	{ TG_SETTING(tg_solr_settings, timeout, DURATION), .fallback = "60s",
	  .min = G_TIME_SPAN_SECOND, .max = G_TIME_SPAN_HOUR },
	{ 0 },
};

bool tg_solr_check_name(const char *name, GError **error)
{
	if (name[0] != '.' &&
	    name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")] == '\0')
		return true;
	return tg_fail(error, TG_ERROR_CONFIG, "may hold only letters, digits and . _ -");
}

bool tg_solr_settings_read(struct tg_config *config, struct tg_solr_settings *settings_out,
			   GError **error)
{
	struct tg_solr_settings settings = { 0 };

	if (!tg_section_read(tg_config_section(config, "solr"), table, &settings, error))
		return false;
	settings.peer = (struct tg_peer){ .name = "Solr", .timeout = settings.timeout };
	if (!tg_peer_route(&settings.peer, &settings.route, config, error))
		return false;
	*settings_out = settings;
	return true;
}
