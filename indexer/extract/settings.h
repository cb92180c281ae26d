#pragma once

#include <trimgate/config.h>

/* The keys of [indexer] that bound text extraction. */
struct extract_settings {
	int64_t max_file_size; /* a larger file is indexed by name */
	int64_t max_text_size;
	int64_t max_inflated_size; /* of all the parts of one file */
	int64_t max_nesting;	   /* of files in files */
	int64_t extract_memory;
	int64_t extract_timeout;
	const char *solr_cell_url; /* may be NULL */
};

extern const struct tg_setting extract_settings_table[];

/* How the settings travel to a worker process. The result of unpacking borrows from packed. */
#define EXTRACT_SETTINGS_TYPE "(xxxxxxms)"
GVariant *extract_settings_pack(const struct extract_settings *settings);
struct extract_settings extract_settings_unpack(GVariant *packed);
