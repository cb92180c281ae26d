#include "watch.h"

#include "census.h"

#include <trimgate/log.h>
#include <trimgate/monitor.h>

#define POLL_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
#define FEED_RETRY_INTERVAL (30 * G_TIME_SPAN_SECOND)

/* A logon changes none of these. */
#define OUTLINE_ATTRIBUTES "sIDHistory", "trustDirection", "trustAttributes", "isDeleted"
static const char *const watched_attributes[] = {
	"member",	    "primaryGroupID",
	"groupType",	    "userAccountControl",
	"accountExpires",   "lockoutTime",
	"sAMAccountName",   "userPrincipalName",
	OUTLINE_ATTRIBUTES, NULL,
};

struct watch {
	struct tg_domain *domain;
	struct tg_monitor *monitor;
	struct census *census;
	atomic_uint *generation;
	atomic_bool live;
	atomic_uint feed_reads;
	atomic_bool outline_is_stale;
	GMutex outline_lock;
	struct outline *outline;

	/* The monitor's thread alone uses these. */
	struct tg_changes changes;
	bool saw_change;
	unsigned controller;
	int64_t seen_usn;
	int64_t retry_at;
};

static void watch_note(const struct tg_ldap_entry *changed, void *data)
{
	static const char *const outline_attributes[] = { OUTLINE_ATTRIBUTES };
	struct watch *watch = data;

	watch->saw_change = true;
	census_enrol(watch->census, changed);
	for (size_t i = 0; i < G_N_ELEMENTS(outline_attributes); i++)
		if (tg_entry_mentions(changed, outline_attributes[i]))
			watch->outline_is_stale = true;
}

static void watch_outdate_all(void *data)
{
	struct watch *watch = data;

	watch->outline_is_stale = true;
	++*watch->generation;
}

static void watch_lose_place(struct watch *watch)
{
	g_clear_pointer(&watch->changes.cookie, g_bytes_unref);
	watch->changes.caught_up = false;
	watch->live = false;
	watch_outdate_all(watch);
}

static void watch_read_feed(struct watch *watch, int64_t usn)
{
	g_autoptr(GError) error = NULL;

	watch->saw_change = false;
	if (!tg_domain_read_changes(watch->domain, &watch->changes, &error)) {
		tg_log(TG_LOG_WARNING, "the change feed fails, so answers are hardly cached: %s",
		       error->message);
		watch_lose_place(watch);
		watch->retry_at = g_get_monotonic_time() + FEED_RETRY_INTERVAL;
		return;
	}
	watch->seen_usn = usn;
	watch->live = watch->changes.caught_up;
	*watch->generation += watch->saw_change;
	watch->feed_reads++;
	census_note_write(watch->census);
}

static bool watch_poll(void *data, GError **error)
{
	/* Any write moves this number, and it costs far less to read than the feed. */
	static const char *const attributes[] = { "highestCommittedUSN", NULL };
	struct watch *watch = data;
	g_autoptr(tg_ldap_entry) server = tg_domain_read(watch->domain, "", attributes, error);
	unsigned controller = tg_domain_controller(watch->domain);

	if (server == NULL)
		return false;
	if (controller != watch->controller) {
		watch_lose_place(watch);
		watch->controller = controller;
		watch->retry_at = 0;
	}
	int64_t usn = tg_entry_number(server, attributes[0]);

	if (g_get_monotonic_time() < watch->retry_at || (watch->live && usn == watch->seen_usn))
		return true;
	/* A controller of some other domain answers too, and only this tells. */
	if (watch->changes.cookie == NULL) {
		g_autoptr(outline) outline = watch_outline(watch, 0, error);

		if (outline == NULL)
			return false;
	}
	watch_read_feed(watch, usn);
	return true;
}

struct watch *watch_start(struct tg_domain *domain, atomic_uint *generation, GError **error)
{
	struct watch *watch = g_new0(struct watch, 1);

	watch->domain = domain;
	watch->generation = generation;
	watch->changes = (struct tg_changes){ watched_attributes, watch_note, watch };
	g_mutex_init(&watch->outline_lock);
	watch->census = census_start(domain, watch_outdate_all, watch);
	watch->monitor = tg_monitor_start("the directory", POLL_INTERVAL, watch_poll, watch, error);
	if (watch->monitor == NULL)
		g_clear_pointer(&watch, watch_stop);
	return watch;
}

void watch_stop(struct watch *watch)
{
	if (watch == NULL)
		return;
	tg_monitor_stop(watch->monitor);
	census_stop(watch->census);
	g_bytes_unref(watch->changes.cookie);
	g_clear_pointer(&watch->outline, outline_unref);
	g_mutex_clear(&watch->outline_lock);
	g_free(watch);
}

const char *watch_name(const struct watch *watch)
{
	return tg_domain_settings(watch->domain)->name;
}

bool watch_is_healthy(struct watch *watch)
{
	return tg_monitor_check(watch->monitor, 0, NULL);
}

bool watch_is_live(const struct watch *watch)
{
	return watch->live;
}

unsigned watch_feed_reads(const struct watch *watch)
{
	return watch->feed_reads;
}

struct outline *watch_outline(struct watch *watch, int64_t max_age, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->outline_lock);

	if (atomic_exchange(&watch->outline_is_stale, false) || watch->outline == NULL ||
	    g_get_monotonic_time() - watch->outline->read_at >= max_age) {
		g_clear_pointer(&watch->outline, outline_unref);
		watch->outline = outline_read(watch->domain, error);
	}
	return watch->outline != NULL ? g_atomic_rc_box_acquire(watch->outline) : NULL;
}
