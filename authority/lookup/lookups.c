#include "lookups.h"

#include <trimgate/cache.h>
#include <trimgate/log.h>

enum {
	DIRECTORY_THREADS = 8
};

struct lookups {
	struct directory *directory;
	int64_t cache_time;
	struct tg_cache *cache;
	GThreadPool *threads;
	GMutex lock;
	GHashTable *under_way; /* key to struct lookup, so that one name is asked for once */
};

struct lookup {
	char *key;
	char *name;
	bool with_names;
	GSList *waiters;
};

struct waiter {
	struct tg_loop *loop;
	lookup_fn done;
	void *data;
	struct identity *identity;
};

static void waiter_finish(void *data)
{
	struct waiter *waiter = data;

	waiter->done(waiter->identity, waiter->data);
	identity_unref(waiter->identity);
	g_free(waiter);
}

static void lookup_run(void *job, void *data)
{
	struct lookup *lookup = job;
	struct lookups *lookups = data;
	int64_t started = g_get_monotonic_time();
	g_autoptr(identity) found =
		directory_resolve(lookups->directory, lookup->name, lookup->with_names);

	found->expires = started + lookups->cache_time;
	if (found->status == TG_USER_UNREACHABLE)
		tg_log(TG_LOG_WARNING, "looking up %s: %s", lookup->name, found->reason);
	else
		tg_cache_put(lookups->cache, lookup->key, found, identity_size(found));

	g_mutex_lock(&lookups->lock);
	g_hash_table_remove(lookups->under_way, lookup->key);
	g_mutex_unlock(&lookups->lock);

	for (GSList *item = lookup->waiters; item != NULL; item = item->next) {
		struct waiter *waiter = item->data;

		waiter->identity = g_atomic_rc_box_acquire(found);
		tg_loop_post(waiter->loop, waiter_finish, waiter);
	}
	g_slist_free(lookup->waiters);
	g_free(lookup->name);
	g_free(lookup->key);
	g_free(lookup);
}

struct lookups *lookups_new(struct directory *directory, const struct authority_settings *settings)
{
	struct lookups *lookups = g_new0(struct lookups, 1);

	lookups->directory = directory;
	lookups->cache_time = settings->cache_time;
	lookups->cache = tg_cache_new(settings->cache_size, (GDestroyNotify)identity_unref);
	lookups->threads = g_thread_pool_new(lookup_run, lookups, DIRECTORY_THREADS, TRUE, NULL);
	lookups->under_way = g_hash_table_new(g_str_hash, g_str_equal);
	g_mutex_init(&lookups->lock);
	return lookups;
}

void lookups_free(struct lookups *lookups)
{
	if (lookups == NULL)
		return;
	g_thread_pool_free(lookups->threads, FALSE, TRUE);
	g_hash_table_unref(lookups->under_way);
	g_mutex_clear(&lookups->lock);
	tg_cache_free(lookups->cache);
	g_free(lookups);
}

void lookups_find(struct lookups *lookups, const char *name, bool with_names, struct tg_loop *loop,
		  lookup_fn done, void *data)
{
	g_autofree char *key = g_strconcat(with_names ? "names " : "tokens ", name, NULL);
	g_autoptr(identity) cached = tg_cache_get(lookups->cache, key);

	if (cached != NULL && g_get_monotonic_time() < cached->expires) {
		done(cached, data);
		return;
	}
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lookups->lock);
	struct lookup *lookup = g_hash_table_lookup(lookups->under_way, key);
	struct waiter waiter = { loop, done, data };

	if (lookup == NULL) {
		lookup = g_new(struct lookup, 1);
		*lookup = (struct lookup){ g_steal_pointer(&key), g_strdup(name), with_names };
		g_hash_table_insert(lookups->under_way, lookup->key, lookup);
		g_thread_pool_push(lookups->threads, lookup, NULL);
	}
	lookup->waiters = g_slist_prepend(lookup->waiters, g_memdup2(&waiter, sizeof(waiter)));
}
