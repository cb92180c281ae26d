#include "census.h"

#include <trimgate/monitor.h>

#include <stdatomic.h>
#include <string.h>

#define POLL_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

enum {
	REST_FACTOR = 19
};

struct census {
	struct tg_domain *domain;
	void (*note_deletion)(void *data);
	void *data;
	struct tg_monitor *monitor;
	atomic_bool due;
	int64_t rests_until;
	GMutex lock;
	GHashTable *enrolled; /* a set of object_key() */
};

/* A GUID is random, so its first bytes will do. */
static void *object_key(const struct tg_ldap_entry *entry)
{
	const GPtrArray *values = tg_entry_values(entry, "objectGUID");
	void *key = NULL;

	if (values != NULL && g_bytes_get_size(values->pdata[0]) >= sizeof(key))
		memcpy(&key, g_bytes_get_data(values->pdata[0], NULL), sizeof(key));
	return key;
}

void census_enrol(struct census *census, const struct tg_ldap_entry *changed)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&census->lock);

	if (tg_entry_values(changed, "isDeleted") != NULL)
		g_hash_table_remove(census->enrolled, object_key(changed));
	else if (tg_entry_values(changed, "sAMAccountName") ||
		 tg_entry_values(changed, "trustDirection"))
		g_hash_table_add(census->enrolled, object_key(changed));
}

void census_note_write(struct census *census)
{
	census->due = true;
}

static void add_key(void *key, G_GNUC_UNUSED void *value, void *set)
{
	g_hash_table_add(set, key);
}

static void remove_key(void *key, G_GNUC_UNUSED void *value, void *set)
{
	g_hash_table_remove(set, key);
}

static void tick_off(const struct tg_ldap_entry *present, void *missing)
{
	g_hash_table_remove(missing, object_key(present));
}

static bool census_take(struct census *census, GError **error)
{
	static const char *const attributes[] = { "objectGUID", NULL };
	g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
	struct tg_search search = {
		.scope = TG_SEARCH_MANY,
		.filter = "(|(objectClass=user)(objectClass=group)(objectClass=trustedDomain))",
		.attributes = attributes,
		.visit = tick_off,
		.data = missing,
	};

	g_mutex_lock(&census->lock);
	g_hash_table_foreach(census->enrolled, add_key, missing);
	g_mutex_unlock(&census->lock);

	g_autoptr(GPtrArray) none = tg_domain_search(census->domain, &search, error);

	if (none == NULL || g_hash_table_size(missing) == 0)
		return none != NULL;
	g_mutex_lock(&census->lock);
	g_hash_table_foreach(missing, remove_key, census->enrolled);
	g_mutex_unlock(&census->lock);
	census->note_deletion(census->data);
	return true;
}

static bool census_poll(void *data, G_GNUC_UNUSED GError **error)
{
	struct census *census = data;
	int64_t started = g_get_monotonic_time();

	if (started < census->rests_until || !atomic_exchange(&census->due, false))
		return true;
	/* The watch reports outages. */
	if (!census_take(census, NULL))
		census->due = true;

	int64_t ended = g_get_monotonic_time();

	census->rests_until = ended + REST_FACTOR * (ended - started);
	return true;
}

struct census *census_start(struct tg_domain *domain, void (*note_deletion)(void *data), void *data)
{
	struct census *census = g_new(struct census, 1);

	*census = (struct census){ domain, note_deletion, data };
	g_mutex_init(&census->lock);
	census->enrolled = g_hash_table_new(NULL, NULL);
	census->monitor = tg_monitor_start("the census", POLL_INTERVAL, census_poll, census, NULL);
	return census;
}

void census_stop(struct census *census)
{
	tg_monitor_stop(census->monitor);
	g_hash_table_unref(census->enrolled);
	g_mutex_clear(&census->lock);
	g_free(census);
}
