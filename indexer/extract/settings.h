#pragma once

#include <trimgate/config.h>

/* The keys of [indexer] that bound text extraction. */
struct extract_settings {
	int64_t max_file_size; /* a larger file is indexed by name */
};

extern const struct tg_setting extract_settings_table[];

/* How the settings travel to a worker process. The result of unpacking borrows from packed. */
GVariant *extract_settings_pack(const struct extract_settings *settings);
struct extract_settings extract_settings_unpack(GVariant *packed);
