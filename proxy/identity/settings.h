#pragma once

#include <trimgate/config.h>

/* The keys of [proxy] that say how callers and users are known. */
struct identity_settings {
	const char *authority;
	const char *authority_key_file; /* key_file in [authority] */
};

extern const struct tg_setting identity_settings_table[];

/* Completes settings that were read by the table, from other sections. */
bool identity_settings_finish(struct tg_config *config, struct identity_settings *settings,
			      GError **error);
