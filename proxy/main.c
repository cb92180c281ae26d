#include "search/search.h"
#include "service.h"

#include <trimgate/program.h>

static void serve(const struct proxy_settings *settings, GError **error)
{
	struct proxy *proxy = proxy_open(settings, error);

	if (proxy == NULL)
		return;

	struct tg_service service = proxy_service(proxy);

	tg_server_run(&settings->listener, &service, error);
	proxy_close(proxy);
}

int main(int argc, char **argv)
{
	gboolean only_check = FALSE, check_handlers = FALSE;
	const GOptionEntry options[] = {
		{ "check", 0, 0, G_OPTION_ARG_NONE, &only_check,
		  "Read the configuration, then exit" },
		{ "check-handlers", 0, 0, G_OPTION_ARG_NONE, &check_handlers,
		  "Test whether Solr's handlers are safe to serve, then exit" },
		{ 0 },
	};
	const struct tg_usage usage = {
		.options = options,
		.summary =
			"Serves Solr searches trimmed to each user's permissions, until SIGTERM.",
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *path = tg_program_start(&usage, &argc, &argv, &error);
	g_autoptr(tg_config) config = path ? tg_config_load(path, &error) : NULL;
	struct proxy_settings settings;

	tg_program_hold_signals();
	if (config == NULL || !proxy_settings_read(config, &settings, &error))
		return tg_program_finish(error);
	if (check_handlers)
		searches_check_handlers(&settings, &error);
	else if (!only_check)
		serve(&settings, &error);
	return tg_program_finish(error);
}
