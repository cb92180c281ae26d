#include "api/service.h"

#include <trimgate/program.h>

static void serve(const struct authority_settings *settings, GError **error)
{
	struct authority authority = { .directory = directory_open(settings->domains, error) };

	if (authority.directory == NULL)
		return;
	authority.lookups = lookups_new(authority.directory, settings);

	struct tg_service service = authority_service(&authority);

	tg_server_run(&settings->listener, &service, error);
	lookups_free(authority.lookups);
	directory_close(authority.directory);
}

int main(int argc, char **argv)
{
	static const struct tg_usage usage = {
		.summary = "Resolves users to their Active Directory tokens, until SIGTERM.",
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *path = tg_program_start(&usage, &argc, &argv, &error);
	g_autoptr(tg_config) config = path ? tg_config_load(path, &error) : NULL;
	g_autoptr(authority_settings) settings =
		config ? authority_settings_read(config, &error) : NULL;

	tg_program_hold_signals();
	if (settings != NULL)
		serve(settings, &error);
	return tg_program_finish(error);
}
