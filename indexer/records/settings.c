#include "settings.h"

#include <trimgate/error.h>
#include <trimgate/principal.h>

const struct tg_setting records_settings_table[] = {
	{ .key = "public",
	  .type = TG_SETTING_BOOL,
	  .offset = offsetof(struct records_settings, is_public) },
	{ TG_SETTING(records_settings, authority_group, TEXT), .fallback = TG_DIRECTORY_GROUP },
	{ 0 },
};

bool records_configure(struct records_settings *settings, struct tg_config *config, GError **error)
{
	if (g_ascii_strcasecmp(settings->authority_group, TG_DIRECTORY_GROUP) != 0)
		return true;
	settings->directory = tg_directory_new(config, error);
	return settings->directory != NULL;
}

void records_clear(struct records_settings *settings)
{
	g_clear_pointer(&settings->directory, tg_directory_free);
}

bool records_check_readers(const struct records_settings *settings, bool has_allow_values,
			   const char *where, GError **error)
{
	if (settings->is_public && has_allow_values)
		return tg_fail(error, TG_ERROR_CONFIG,
			       "the source has public = yes, but also %s; remove one of the two",
			       where);
	if (!settings->is_public && !has_allow_values)
		return tg_fail(error, TG_ERROR_CONFIG,
			       "the source does not say who may read it; give it %s, or set "
			       "public = yes",
			       where);
	return true;
}
