#pragma once

#include <trimgate/http_server.h>

/* A [domain NAME] section. */
struct domain_settings {
	const char *name; /* the NetBIOS name */
	const char *dns_name;
	const char *url;
	const char *user;
	const char *password_file;
	const char *ca_file;
	int64_t timeout;
};

struct authority_settings {
	struct tg_listener_settings listener;
	int64_t cache_time;
	int64_t cache_size;
	GPtrArray *domains; /* struct domain_settings */
};

/* The result borrows from config. */
struct authority_settings *authority_settings_read(struct tg_config *config, GError **error);
void authority_settings_free(struct authority_settings *settings);
typedef struct authority_settings authority_settings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(authority_settings, authority_settings_free)
