#include "settings.h"

static const char *const sign_in_words[] = { "auto", "yes", "no", NULL };

const struct tg_setting page_settings_table[] = {
	{ TG_SETTING(page_settings, search_page, BOOL), .fallback = "yes" },
	{ TG_SETTING(page_settings, password_sign_in, CHOICE), .fallback = "auto",
	  .choices = sign_in_words },
	{ TG_SETTING(page_settings, session_time, DURATION), .fallback = "10h",
	  .min = G_TIME_SPAN_SECOND, .max = 30 * G_TIME_SPAN_DAY },
	{ TG_SETTING(page_settings, session_key_file, PATH), .check = tg_config_check_readable },
	{ 0 },
};

bool page_settings_default_key(struct page_settings *settings, struct tg_config *config,
			       GError **error)
{
	static const struct tg_setting table[] = {
		{ "key_file", TG_SETTING_PATH, offsetof(struct page_settings, session_key_file) },
		{ 0 },
	};

	return settings->session_key_file != NULL ||
	       tg_section_peek(tg_config_section(config, "authority"), table, settings, error);
}
