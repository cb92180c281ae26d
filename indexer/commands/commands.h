#pragma once

#include "settings.h"

struct invocation {
	const struct indexer_settings *settings;
	char **arguments; /* those after the command's name; NULL-terminated */
	bool json;
};

/* Each returns false with an error for any exit status but 0. */
bool command_crawl(const struct invocation *invocation, GError **error);
