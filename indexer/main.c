#include "check/command.h"
#include "commands/commands.h"
#include "commands/extract.h"
#include "extract/extractor.h"
#include "local/reader.h"
#include "setup/commands.h"
#include "smb/server.h"
#include "source/share.h"
#include "sql/database/odbc.h"

#include <trimgate/error.h>
#include <trimgate/program.h>

static const struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	bool (*run)(const struct invocation *invocation, GError **error);
	bool needs_no_configuration;
} commands[] = {
	{ "init", "DOMAIN SHARE", "Write a first configuration", command_init, true },
	{ "setup", "", "Create the collection, or add missing fields", command_setup },
	{ "check", "[USER]", "Test every connection and right", command_check },
	{ "crawl", "[SOURCE...]", "One pass, committed to Solr before it exits", command_crawl },
	{ "run", "", "Keep every source in sync, and serve the admin API", command_run },
	{ "status", "[SOURCE...]", "Counts, passes, and skipped and failed files", command_status },
	{ "explain", "USER PATH", "Why this user can or cannot find this file", command_explain },
	{ "verify", "USER PASSWORD_FILE...", "Compare searches with real opens", command_verify },
	{ "pause", "[SOURCE...]", "Have run leave sources alone", command_pause },
	{ "resume", "[SOURCE...]", "End a pause", command_resume },
	{ "confirm", "SOURCE", "Delete the missing files that are held", command_confirm },
	{ "reindex", "SOURCE", "Read every file of a source anew", command_reindex },
	{ "drop", "SOURCE", "Delete a source's documents and state", command_drop },
	{ "extract", "FILE...", "Print what would be indexed for local files", command_extract },
};

static const struct child_role *const child_roles[] = {
	&extractor_role, &local_reader_role, &share_reader_role, &server_role, &odbc_role, NULL,
};

static char *describe_commands(void)
{
	GString *text =
		g_string_new("Indexes files with their permissions into Solr.\n\nCommands:");

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		g_autofree char *call =
			g_strjoin(" ", commands[i].name, commands[i].arguments, NULL);

		g_string_append_printf(text, "\n  %-29s %s", call, commands[i].summary);
	}
	return g_string_free(text, FALSE);
}

static const struct command *find_command(const char *name, bool has_crawl_option, GError **error)
{
	if (has_crawl_option && g_strcmp0(name, "crawl") != 0) {
		tg_fail(error, TG_ERROR_CONFIG, "only crawl has --dry-run and --quick");
		return NULL;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (g_strcmp0(commands[i].name, name) == 0)
			return &commands[i];
	tg_fail(error, TG_ERROR_CONFIG, "%s%s; see --help",
		name ? "there is no command " : "name a command", name ?: "");
	return NULL;
}

static void run_command(const struct command *command, struct invocation *invocation,
			GError **error)
{
	g_autoptr(tg_config) config = command->needs_no_configuration
					      ? NULL
					      : tg_config_load(invocation->config_path, error);
	g_autoptr(indexer_settings) settings = config ? indexer_settings_read(config, error) : NULL;

	invocation->settings = settings;
	if (settings != NULL || command->needs_no_configuration)
		command->run(invocation, error);
}

int main(int argc, char **argv)
{
	child_run_if_asked(child_roles, argc, argv);

	gboolean json = FALSE, dry_run = FALSE, quick = FALSE;
	int sample = 1000;
	g_autofree char *proxy = NULL;
	const GOptionEntry options[] = {
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the result as JSON" },
		{ "dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run,
		  "With crawl: count what would change, and change nothing" },
		{ "quick", 0, 0, G_OPTION_ARG_NONE, &quick,
		  "With crawl: a sweep in place of a full pass" },
		{ "sample", 0, 0, G_OPTION_ARG_INT, &sample,
		  "With verify: files to try from each source (1000)", "N" },
		{ "proxy", 0, 0, G_OPTION_ARG_STRING, &proxy,
		  "With verify: the proxy, if not at [proxy] listen", "URL" },
		{ 0 },
	};
	g_auto(setup_options) setup = { 0 };
	g_autofree GOptionEntry *all_options = setup_options_after(options, &setup);
	g_autofree char *summary = describe_commands();
	struct tg_usage usage = { "COMMAND [ARGUMENT...]", summary, all_options };
	g_autoptr(GError) error = NULL;
	g_autofree char *path = tg_program_start(&usage, &argc, &argv, &error);
	const struct command *command =
		path ? find_command(argv[1], dry_run || quick, &error) : NULL;

	if (command != NULL)
		run_command(command,
			    &(struct invocation){ NULL, argv + 2, json, dry_run, sample, proxy,
						  quick, path, &setup },
			    &error);
	return tg_program_finish(error);
}
