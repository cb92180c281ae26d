#include "commands.h"

#include "crawl/pass.h"
#include "solr/schema.h"

#include <trimgate/error.h>
#include <trimgate/log.h>

static GPtrArray *chosen_sources(const struct invocation *invocation, GError **error)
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

bool command_crawl(const struct invocation *invocation, GError **error)
{
	const struct indexer_settings *settings = invocation->settings;
	g_autoptr(GPtrArray) sources = chosen_sources(invocation, error);
	g_autoptr(GError) failure = NULL;

	if (sources == NULL || !schema_check(&settings->solr, error))
		return false;
	/* One source's failure does not stop the others. The last one is the caller's to log. */
	for (size_t i = 0; i < sources->len; i++) {
		const struct source_settings *source = sources->pdata[i];
		g_autoptr(GError) cause = NULL;

		if (pass_run(settings, source, &cause))
			continue;
		if (failure != NULL)
			tg_log(TG_LOG_ERROR, "%s", failure->message);
		g_clear_error(&failure);
		g_propagate_prefixed_error(&failure, g_steal_pointer(&cause),
					   "source %s: ", source->name);
	}
	if (failure == NULL)
		return true;
	g_propagate_error(error, g_steal_pointer(&failure));
	return false;
}
