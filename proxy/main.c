#include "service.h"

#include <trimgate/program.h>

static void serve(const struct proxy_settings *settings, GError **error)
{
	struct proxy proxy = { .settings = settings };
	struct tg_service service = proxy_service(&proxy);

	proxy.users = users_new(&settings->identity, error);
	proxy.searches = proxy.users ? searches_new(settings, proxy.users, error) : NULL;
	if (proxy.searches != NULL)
		tg_server_run(&settings->listener, &service, error);
	searches_free(proxy.searches);
	users_free(proxy.users);
}

int main(int argc, char **argv)
{
	static const struct tg_usage usage = {
		.summary =
			"Serves Solr searches trimmed to each user's permissions, until SIGTERM.",
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *path = tg_program_start(&usage, &argc, &argv, &error);
	g_autoptr(tg_config) config = path ? tg_config_load(path, &error) : NULL;
	struct proxy_settings settings;

	tg_program_hold_signals();
	if (config != NULL && proxy_settings_read(config, &settings, &error))
		serve(&settings, &error);
	return tg_program_finish(error);
}
