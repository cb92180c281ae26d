#include "settings.h"

#include <trimgate/http_client.h>

const struct tg_setting extract_settings_table[] = {
	{ TG_SETTING(extract_settings, max_file_size, SIZE), .fallback = "100MB" },
	{ TG_SETTING(extract_settings, max_text_size, SIZE), .fallback = "4MB", .min = 1 << 10,
	  .max = 64 << 20 },
	{ TG_SETTING(extract_settings, max_inflated_size, SIZE), .fallback = "500MB",
	  .min = 1 << 20 },
	{ TG_SETTING(extract_settings, max_nesting, NUMBER), .fallback = "8", .max = 32 },
	{ TG_SETTING(extract_settings, extract_memory, SIZE), .fallback = "1GB", .min = 32 << 20 },
	{ TG_SETTING(extract_settings, extract_timeout, DURATION), .fallback = "60s",
	  .min = G_TIME_SPAN_SECOND, .max = G_TIME_SPAN_HOUR },
	{ TG_SETTING(extract_settings, solr_cell_url, TEXT), .check = tg_peer_check_url },
	{ 0 },
};

GVariant *extract_settings_pack(const struct extract_settings *settings)
{
	return g_variant_new(EXTRACT_SETTINGS_TYPE, settings->max_file_size,
			     settings->max_text_size, settings->max_inflated_size,
			     settings->max_nesting, settings->extract_memory,
			     settings->extract_timeout, settings->solr_cell_url);
}

struct extract_settings extract_settings_unpack(GVariant *packed)
{
	struct extract_settings settings;

	g_variant_get(packed, "(xxxxxxm&s)", &settings.max_file_size, &settings.max_text_size,
		      &settings.max_inflated_size, &settings.max_nesting, &settings.extract_memory,
		      &settings.extract_timeout, &settings.solr_cell_url);
	return settings;
}
