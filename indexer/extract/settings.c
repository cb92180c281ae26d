#include "settings.h"

const struct tg_setting extract_settings_table[] = {
	{ TG_SETTING(extract_settings, max_file_size, SIZE), .fallback = "100MB" },
	{ 0 },
};

GVariant *extract_settings_pack(const struct extract_settings *settings)
{
	return g_variant_new_int64(settings->max_file_size);
}

struct extract_settings extract_settings_unpack(GVariant *packed)
{
	return (struct extract_settings){ g_variant_get_int64(packed) };
}
