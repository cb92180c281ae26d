#pragma once

#include "tree/tree.h"

#include <trimgate/directory.h>

/* The keys of a source in a local folder. */
struct local_settings {
	const char *url;
	int64_t timeout;
	bool match_names;
	/* As in struct access_settings. */
	const char *const *unix_accounts, *const *share_users, *const *share_denied_users;
	struct tree_settings tree;

	/* Set once they are read. */
	char *root;
	struct tg_directory *directory;
};
