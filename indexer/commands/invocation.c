#include "commands.h"

#include <trimgate/error.h>

GPtrArray *invocation_sources(const struct invocation *invocation, GError **error)
{
	const struct indexer_settings *settings = invocation->settings;
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	for (char **name = invocation->arguments; *name != NULL; name++) {
		const struct source_settings *source =
			indexer_settings_source(settings, *name, error);

		if (source == NULL)
			return NULL;
		g_ptr_array_add(chosen, (void *)source);
	}
	if (chosen->len == 0)
		g_ptr_array_extend(chosen, settings->sources, NULL, NULL);
	if (chosen->len > 0)
		return g_steal_pointer(&chosen);
	tg_fail(error, TG_ERROR_CONFIG, "%s: add a [source NAME] section",
		tg_config_path(settings->config));
	return NULL;
}

void invocation_print_json(const json_t *result)
{
	json_dumpf(result, stdout, JSON_INDENT(2));
	putchar('\n');
}
