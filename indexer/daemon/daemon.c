#include "daemon.h"

#include "state/state.h"

#include <unistd.h>

struct daemon {
	const struct indexer_settings *first; /* as they were at the start */
	int claim;
	GMutex lock;
	struct crew *crew;
};

static void crew_clear(void *data)
{
	struct crew *crew = data;

	g_ptr_array_unref(crew->runners);
	indexer_settings_free(crew->settings);
	tg_config_free(crew->config);
}

void crew_unref(struct crew *crew)
{
	g_atomic_rc_box_release_full(crew, crew_clear);
}

struct runner *crew_runner(const struct crew *crew, const struct source_settings *source)
{
	guint index = 0;

	g_ptr_array_find(crew->settings->sources, source, &index);
	return crew->runners->pdata[index];
}

static struct crew *crew_load(const struct indexer_settings *first, GError **error)
{
	g_autoptr(crew) loaded = g_atomic_rc_box_new0(struct crew);

	loaded->runners = g_ptr_array_new_with_free_func((GDestroyNotify)runner_free);
	if ((loaded->config = tg_config_load(tg_config_path(first->config), error)) == NULL ||
	    (loaded->settings = indexer_settings_read(loaded->config, error)) == NULL)
		return NULL;
	if (g_str_equal(loaded->settings->state_dir, first->state_dir))
		return g_steal_pointer(&loaded);
	tg_section_fail(tg_config_section(loaded->config, "indexer"), "state_dir", error,
			"state_dir changes only at a restart");
	return NULL;
}

static void crew_start(struct crew *crew)
{
	for (size_t i = 0; i < crew->settings->sources->len; i++)
		g_ptr_array_add(crew->runners,
				runner_start(crew->settings, crew->settings->sources->pdata[i]));
}

static void crew_stop(struct crew *crew)
{
	for (size_t i = 0; i < crew->runners->len; i++)
		runner_ask_to_stop(crew->runners->pdata[i]);
	for (size_t i = 0; i < crew->runners->len; i++)
		runner_wait(crew->runners->pdata[i]);
}

struct daemon *daemon_start(const struct indexer_settings *settings, GError **error)
{
	g_autoptr(crew) first = crew_load(settings, error);
	int claim = first != NULL ? state_folder_claim(settings->state_dir, error) : -1;

	if (claim < 0)
		return NULL;

	struct daemon *daemon = g_new0(struct daemon, 1);

	daemon->first = settings;
	daemon->claim = claim;
	g_mutex_init(&daemon->lock);
	crew_start(daemon->crew = g_steal_pointer(&first));
	return daemon;
}

void daemon_stop(struct daemon *daemon)
{
	crew_stop(daemon->crew);
	crew_unref(daemon->crew);
	g_mutex_clear(&daemon->lock);
	close(daemon->claim);
	g_free(daemon);
}

bool daemon_reload(struct daemon *daemon, GError **error)
{
	struct crew *next = crew_load(daemon->first, error), *last = daemon->crew;

	if (next == NULL)
		return false;
	crew_stop(last);
	crew_start(next);
	g_mutex_lock(&daemon->lock);
	daemon->crew = next;
	g_mutex_unlock(&daemon->lock);
	crew_unref(last);
	return true;
}

struct crew *daemon_crew(struct daemon *daemon)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&daemon->lock);

	return g_atomic_rc_box_acquire(daemon->crew);
}
