#pragma once

#include <trimgate/config.h>

/* The keys of [proxy] that say which searches it serves. */
struct search_settings {
	int64_t max_body;
};

extern const struct tg_setting search_settings_table[];
