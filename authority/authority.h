#pragma once

#include "lookup/lookups.h"
#include "password/passwords.h"
#include "users/users_file.h"

/* Everything that answers questions about users. */
struct authority {
	const struct authority_settings *settings;
	struct tg_directory *directory;
	struct resolver *resolver;
	struct lookups *lookups;
	struct passwords *passwords;
	GPtrArray *files; /* struct users_file */
};

struct authority *authority_open(struct tg_config *config,
				 const struct authority_settings *settings, GError **error);
void authority_close(struct authority *authority);
typedef struct authority authority;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(authority, authority_close)

bool authority_is_healthy(struct authority *authority);
void authority_write_metrics(struct authority *authority, GString *page);
