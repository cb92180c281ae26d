#include "settings.h"

#include <trimgate/error.h>

static const struct tg_setting indexer_table[] = {
	{ TG_SETTING(indexer_settings, state_dir, PATH), .fallback = "/var/lib/trimgate" },
	{ TG_SETTING(indexer_settings, listener, GROUP), .group = tg_listener_table },
	{ TG_SETTING(indexer_settings, extract, GROUP), .group = extract_settings_table },
	{ 0 },
};

static const struct tg_setting source_table[] = {
	{ TG_SETTING(source_settings, smb, GROUP), .group = smb_settings_table },
	{ TG_SETTING(source_settings, access, GROUP), .group = access_settings_table },
	{ TG_SETTING(source_settings, workers, NUMBER), .fallback = "4", .min = 1, .max = 64 },
	{ 0 },
};

static bool source_read(struct tg_section *section, struct source_settings *source, GError **error)
{
	g_autoptr(GError) cause = NULL;

	source->name = tg_section_name(section);
	source->access.section = section;
	if (!tg_solr_check_name(source->name, &cause))
		return tg_section_fail(section, NULL, error, "the name %s", cause->message);
	return tg_section_read(section, source_table, source, error);
}

struct indexer_settings *indexer_settings_read(struct tg_config *config, GError **error)
{
	g_autoptr(indexer_settings) settings = g_new0(struct indexer_settings, 1);
	g_autoptr(GPtrArray) sections = tg_config_sections(config, "source");

	settings->config = config;
	settings->sources = g_ptr_array_new_with_free_func(g_free);
	if (!tg_section_read(tg_config_section(config, "indexer"), indexer_table, settings,
			     error) ||
	    !tg_solr_settings_read(config, &settings->solr, error))
		return NULL;
	for (size_t i = 0; i < sections->len; i++) {
		struct source_settings *source = g_new0(struct source_settings, 1);

		g_ptr_array_add(settings->sources, source);
		if (!source_read(sections->pdata[i], source, error))
			return NULL;
	}
	return g_steal_pointer(&settings);
}

void indexer_settings_free(struct indexer_settings *settings)
{
	if (settings == NULL)
		return;
	g_ptr_array_unref(settings->sources);
	g_free(settings);
}

const struct source_settings *indexer_settings_source(const struct indexer_settings *settings,
						      const char *name, GError **error)
{
	for (size_t i = 0; i < settings->sources->len; i++) {
		const struct source_settings *source = settings->sources->pdata[i];

		if (g_str_equal(source->name, name))
			return source;
	}
	tg_fail(error, TG_ERROR_CONFIG, "%s has no section [source %s]",
		tg_config_path(settings->config), name);
	return NULL;
}
