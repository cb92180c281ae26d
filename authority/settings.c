#include "settings.h"

#include <trimgate/error.h>
#include <trimgate/principal.h>

static const struct tg_setting authority_table[] = {
	{ TG_SETTING(authority_settings, listener, GROUP), .group = tg_listener_table },
	{ TG_SETTING(authority_settings, authorization_domain, TEXT) },
	{ TG_SETTING(authority_settings, cache_time, DURATION), .fallback = "60s",
	  .max = G_TIME_SPAN_HOUR },
	{ TG_SETTING(authority_settings, cache_size, SIZE), .fallback = "16MB" },
	{ TG_SETTING(authority_settings, password_attempts, NUMBER), .fallback = "4", .min = 1,
	  .max = 1000 },
	{ TG_SETTING(authority_settings, password_window, DURATION), .fallback = "15m",
	  .min = G_TIME_SPAN_SECOND, .max = G_TIME_SPAN_DAY },
	{ 0 },
};

static const struct tg_setting users_table[] = {
	{ TG_SETTING(users_settings, file, PATH), .required = true },
	{ TG_SETTING(users_settings, authorization_domain, TEXT) },
	{ 0 },
};

static bool users_settings_read(struct tg_section *section, struct users_settings *users,
				GError **error)
{
	users->group = tg_section_name(section);
	if (g_ascii_strcasecmp(users->group, TG_DIRECTORY_GROUP) == 0)
		return tg_section_fail(section, NULL, error,
				       "needs another name; only the directory issues %s tokens",
				       TG_DIRECTORY_GROUP);
	return tg_section_read(section, users_table, users, error);
}

struct authority_settings *authority_settings_read(struct tg_config *config, GError **error)
{
	g_autoptr(authority_settings) settings = g_new0(struct authority_settings, 1);
	g_autoptr(GPtrArray) domains = tg_config_sections(config, "domain");
	g_autoptr(GPtrArray) sections = tg_config_sections(config, "users");

	settings->has_domains = domains->len > 0;
	settings->users = g_ptr_array_new_with_free_func(g_free);
	if (!tg_section_read(tg_config_section(config, "authority"), authority_table, settings,
			     error))
		return NULL;
	for (size_t i = 0; i < sections->len; i++) {
		struct users_settings *users = g_new0(struct users_settings, 1);

		g_ptr_array_add(settings->users, users);
		if (!users_settings_read(sections->pdata[i], users, error))
			return NULL;
	}
	if (!settings->has_domains && sections->len == 0) {
		tg_fail(error, TG_ERROR_CONFIG, "%s: add a [domain NAME] or [users GROUP] section",
			tg_config_path(config));
		return NULL;
	}
	return g_steal_pointer(&settings);
}

void authority_settings_free(struct authority_settings *settings)
{
	if (settings == NULL)
		return;
	g_ptr_array_unref(settings->users);
	g_free(settings);
}
