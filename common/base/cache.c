#include <trimgate/cache.h>

#include <string.h>

struct tg_cache {
	GMutex lock;
	GHashTable *items;
	GQueue by_use; /* most recent first */
	size_t bytes, max_bytes;
	GDestroyNotify unref;
};

struct item {
	GList link;
	void *value;
	size_t size;
	char key[];
};

static void cache_drop(struct tg_cache *cache, struct item *item)
{
	g_hash_table_remove(cache->items, item->key);
	g_queue_unlink(&cache->by_use, &item->link);
	cache->bytes -= item->size;
	cache->unref(item->value);
	g_free(item);
}

struct tg_cache *tg_cache_new(size_t max_bytes, GDestroyNotify unref)
{
	struct tg_cache *cache = g_new0(struct tg_cache, 1);

	g_mutex_init(&cache->lock);
	cache->items = g_hash_table_new(g_str_hash, g_str_equal);
	cache->max_bytes = max_bytes;
	cache->unref = unref;
	return cache;
}

void tg_cache_free(struct tg_cache *cache)
{
	if (cache == NULL)
		return;
	while (cache->by_use.head != NULL)
		cache_drop(cache, cache->by_use.head->data);
	g_hash_table_unref(cache->items);
	g_mutex_clear(&cache->lock);
	g_free(cache);
}

void *tg_cache_get(struct tg_cache *cache, const char *key)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
	struct item *item = g_hash_table_lookup(cache->items, key);

	if (item == NULL)
		return NULL;
	g_queue_unlink(&cache->by_use, &item->link);
	g_queue_push_head_link(&cache->by_use, &item->link);
	return g_atomic_rc_box_acquire(item->value);
}

void tg_cache_put(struct tg_cache *cache, const char *key, void *value, size_t size)
{
	size_t key_size = strlen(key) + 1;
	struct item *item = g_malloc0(sizeof(*item) + key_size);

	memcpy(item->key, key, key_size);
	item->link.data = item;
	item->value = g_atomic_rc_box_acquire(value);
	item->size = size + sizeof(*item) + key_size;

	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
	struct item *old = g_hash_table_lookup(cache->items, key);

	if (old != NULL)
		cache_drop(cache, old);
	g_hash_table_insert(cache->items, item->key, item);
	g_queue_push_head_link(&cache->by_use, &item->link);
	cache->bytes += item->size;
	while (cache->bytes > cache->max_bytes)
		cache_drop(cache, cache->by_use.tail->data);
}
