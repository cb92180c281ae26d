#include "authority.h"

#include <trimgate/metrics.h>

struct authority *authority_open(struct tg_config *config,
				 const struct authority_settings *settings, GError **error)
{
	g_autoptr(authority) authority = g_new0(struct authority, 1);

	authority->settings = settings;
	authority->files = g_ptr_array_new_with_free_func((GDestroyNotify)users_file_close);
	authority->directory = tg_directory_new(config, error);
	if (authority->directory == NULL)
		return NULL;
	for (size_t i = 0; i < settings->users->len; i++) {
		struct users_file *file = users_file_open(settings->users->pdata[i], error);

		if (file == NULL)
			return NULL;
		g_ptr_array_add(authority->files, file);
	}
	authority->resolver = resolver_start(authority->directory, settings->cache_time, error);
	if (authority->resolver == NULL)
		return NULL;
	authority->lookups = lookups_new(authority->resolver, settings->cache_size);
	authority->passwords = passwords_new(authority->directory, settings);
	return g_steal_pointer(&authority);
}

void authority_close(struct authority *authority)
{
	if (authority == NULL)
		return;
	passwords_free(authority->passwords);
	lookups_free(authority->lookups);
	resolver_stop(authority->resolver);
	tg_directory_free(authority->directory);
	g_ptr_array_unref(authority->files);
	g_free(authority);
}

bool authority_is_healthy(struct authority *authority)
{
	for (size_t i = 0; i < authority->files->len; i++)
		if (!users_file_is_healthy(authority->files->pdata[i]))
			return false;
	return resolver_is_healthy(authority->resolver);
}

void authority_write_metrics(struct authority *authority, GString *page)
{
	lookups_write_metrics(authority->lookups, page);
	resolver_write_metrics(authority->resolver, page);
	tg_metric_begin(page, "users_file_up", TG_METRIC_GAUGE, "Whether the file can be used.");
	for (size_t i = 0; i < authority->files->len; i++) {
		struct users_file *file = authority->files->pdata[i];

		tg_metric_sample(page, "users_file_up", users_file_is_healthy(file), "group",
				 users_file_settings(file)->group, NULL);
	}
}
