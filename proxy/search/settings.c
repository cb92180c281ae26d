#include "settings.h"

const struct tg_setting search_settings_table[] = {
	{ TG_SETTING(search_settings, max_body, SIZE), .fallback = "2MB", .max = 64 << 20 },
	{ 0 },
};
