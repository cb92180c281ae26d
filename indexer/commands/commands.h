#pragma once

#include "settings.h"

struct invocation {
	const struct indexer_settings *settings;
	char **arguments; /* those after the command's name; NULL-terminated */
	bool json;
	bool dry_run;
	int sample;
	const char *proxy; /* may be NULL */
	bool quick;
	const char *config_path;
	const struct setup_options *setup;
};

/* The sources that the arguments name, or without any, all of them. */
GPtrArray *invocation_sources(const struct invocation *invocation, GError **error);

/* Prints a command's result for --json. */
void invocation_print_json(const json_t *result);

/* Each returns false with an error for any exit status but 0. */
bool command_crawl(const struct invocation *invocation, GError **error);
bool command_run(const struct invocation *invocation, GError **error);
bool command_status(const struct invocation *invocation, GError **error);
bool command_confirm(const struct invocation *invocation, GError **error);
bool command_pause(const struct invocation *invocation, GError **error);
bool command_resume(const struct invocation *invocation, GError **error);
bool command_reindex(const struct invocation *invocation, GError **error);
bool command_drop(const struct invocation *invocation, GError **error);
bool command_explain(const struct invocation *invocation, GError **error);
bool command_verify(const struct invocation *invocation, GError **error);
