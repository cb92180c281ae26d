#include "settings.h"

#include "directory/connection.h"

#include <trimgate/error.h>

static const struct tg_setting authority_table[] = {
	{ TG_SETTING(authority_settings, listener, GROUP), .group = tg_listener_table },
	{ TG_SETTING(authority_settings, cache_time, DURATION), .fallback = "60s",
	  .max = G_TIME_SPAN_HOUR },
	{ TG_SETTING(authority_settings, cache_size, SIZE), .fallback = "24MB" },
	{ 0 },
};

static const struct tg_setting domain_table[] = {
	{ TG_SETTING(domain_settings, dns_name, TEXT), .required = true },
	{ TG_SETTING(domain_settings, url, TEXT), .required = true, .check = connection_check_url },
	{ TG_SETTING(domain_settings, user, TEXT), .required = true },
	{ TG_SETTING(domain_settings, password_file, PATH), .required = true },
	{ TG_SETTING(domain_settings, ca_file, PATH) },
	{ TG_SETTING(domain_settings, timeout, DURATION), .fallback = "5s",
	  .min = G_TIME_SPAN_SECOND, .max = G_TIME_SPAN_MINUTE },
	{ 0 },
};

struct authority_settings *authority_settings_read(struct tg_config *config, GError **error)
{
	g_autoptr(authority_settings) settings = g_new0(struct authority_settings, 1);
	g_autoptr(GPtrArray) sections = tg_config_sections(config, "domain");

	settings->domains = g_ptr_array_new_with_free_func(g_free);
	if (!tg_section_read(tg_config_section(config, "authority"), authority_table, settings,
			     error))
		return NULL;
	for (size_t i = 0; i < sections->len; i++) {
		struct domain_settings *domain = g_new0(struct domain_settings, 1);

		g_ptr_array_add(settings->domains, domain);
		domain->name = tg_section_name(sections->pdata[i]);
		if (!tg_section_read(sections->pdata[i], domain_table, domain, error))
			return NULL;
	}
	if (sections->len == 0) {
		tg_fail(error, TG_ERROR_CONFIG, "%s: add a [domain NAME] section",
			tg_config_path(config));
		return NULL;
	}
	return g_steal_pointer(&settings);
}

void authority_settings_free(struct authority_settings *settings)
{
	if (settings == NULL)
		return;
	g_ptr_array_unref(settings->domains);
	g_free(settings);
}
