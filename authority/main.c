#include "api/service.h"

#include <trimgate/program.h>

static void serve(struct tg_config *config, const struct authority_settings *settings,
		  GError **error)
{
	g_autoptr(authority) authority = authority_open(config, settings, error);
	struct tg_service service = authority_service(authority);

	if (authority != NULL)
		tg_server_run(&settings->listener, &service, error);
}

int main(int argc, char **argv)
{
	gboolean only_check = FALSE;
	const GOptionEntry options[] = {
		{ "check", 0, 0, G_OPTION_ARG_NONE, &only_check,
		  "Read the configuration, then exit" },
		{ 0 },
	};
	const struct tg_usage usage = {
		.options = options,
		.summary = "Resolves users to their tokens, until SIGTERM.",
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *path = tg_program_start(&usage, &argc, &argv, &error);
	g_autoptr(tg_config) config = path ? tg_config_load(path, &error) : NULL;
	g_autoptr(authority_settings) settings =
		config ? authority_settings_read(config, &error) : NULL;

	tg_program_hold_signals();
	if (settings != NULL && only_check)
		tg_directory_free(tg_directory_new(config, &error));
	else if (settings != NULL)
		serve(config, settings, &error);
	return tg_program_finish(error);
}
