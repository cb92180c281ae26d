#pragma once

#include <trimgate/config.h>

#define ANY_USER "any"
#define NO_MEMBERS "nobody"

enum permissions {
	PERMISSIONS_AUTO,
	PERMISSIONS_NT,
	PERMISSIONS_POSIX,
};

/* The keys of a source that say how its server decides access. */
struct access_settings {
	const struct tg_section *section; /* for errors that only the server's answers reveal */
	enum permissions permissions;
	const char *const *share_users;
	const char *const *share_denied_users;
	/* Each item is "NAME: MEMBER | MEMBER", or "NAME: nobody". */
	const char *const *local_groups;
	const char *const *unix_accounts;
};

extern const struct tg_setting access_settings_table[];

/* A setting's check for one item of local_groups or unix_accounts. */
bool access_check_statement(const char *item, GError **error);
