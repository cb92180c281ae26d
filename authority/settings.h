#pragma once

#include <trimgate/http_server.h>

/* A [users GROUP] section. */
struct users_settings {
	const char *group;
	const char *file;
	const char *authorization_domain; /* NULL for the default one */
};

struct authority_settings {
	struct tg_listener_settings listener;
	const char *authorization_domain; /* the directory's */
	int64_t cache_time;
	int64_t cache_size;
	int64_t password_attempts;
	int64_t password_window;
	bool has_domains;
	GPtrArray *users; /* struct users_settings */
};

/* The result borrows from config. */
struct authority_settings *authority_settings_read(struct tg_config *config, GError **error);
void authority_settings_free(struct authority_settings *settings);
typedef struct authority_settings authority_settings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(authority_settings, authority_settings_free)
