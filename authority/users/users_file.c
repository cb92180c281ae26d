#include "users_file.h"

#include "users_table.h"

#include <trimgate/error.h>
#include <trimgate/monitor.h>

#include <string.h>
#include <sys/stat.h>

#define POLL_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

/* Zeros for a file that is not there. */
struct version {
	uint64_t inode, size, seconds, nanoseconds;
};

struct users_file {
	const struct users_settings *settings;
	struct tg_monitor *monitor;
	struct version seen, loaded;

	GMutex lock; /* exactly one of these is set */
	struct users_table *table;
	GError *failure;
};

static struct version version_of(const char *path)
{
	struct stat file;

	if (stat(path, &file) != 0)
		return (struct version){ 0 };
	return (struct version){ file.st_ino, file.st_size, file.st_ctim.tv_sec,
				 file.st_ctim.tv_nsec };
}

/* Looks at the file, and returns whether it is as it was at the last look. */
static bool users_file_is_still(struct users_file *file)
{
	struct version before = file->seen;

	file->seen = version_of(file->settings->file);
	return memcmp(&before, &file->seen, sizeof(before)) == 0;
}

static void users_file_replace(struct users_file *file, struct users_table *table, GError *failure)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file->lock);

	users_table_free(file->table);
	g_clear_error(&file->failure);
	file->table = table;
	file->failure = failure;
}

static bool users_file_poll(void *data, GError **error)
{
	struct users_file *file = data;

	/* Half of a file that is being saved would give some user a shorter list. */
	if (users_file_is_still(file) &&
	    memcmp(&file->seen, &file->loaded, sizeof(file->seen)) != 0) {
		GError *failure = NULL;
		struct users_table *table = users_table_read(file->settings, &failure);

		if (users_file_is_still(file)) {
			users_file_replace(file, table, failure);
			file->loaded = file->seen;
		} else {
			users_table_free(table);
			g_clear_error(&failure);
		}
	}
	return file->failure == NULL ||
	       tg_fail(error, TG_ERROR_CONFIG, "%s", file->failure->message);
}

struct users_file *users_file_open(const struct users_settings *settings, GError **error)
{
	struct users_file *file = g_new0(struct users_file, 1);

	file->settings = settings;
	g_mutex_init(&file->lock);
	file->seen = file->loaded = version_of(settings->file);
	file->table = users_table_read(settings, &file->failure);
	file->monitor =
		tg_monitor_start("reading users", POLL_INTERVAL, users_file_poll, file, error);
	if (file->monitor == NULL)
		g_clear_pointer(&file, users_file_close);
	return file;
}

void users_file_close(struct users_file *file)
{
	if (file == NULL)
		return;
	tg_monitor_stop(file->monitor);
	users_file_replace(file, NULL, NULL);
	g_mutex_clear(&file->lock);
	g_free(file);
}

const struct users_settings *users_file_settings(const struct users_file *file)
{
	return file->settings;
}

bool users_file_is_healthy(struct users_file *file)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file->lock);

	return file->table != NULL;
}

struct identity *users_file_find(struct users_file *file, const char *name, char *const *aliases)
{
	const char *group = file->settings->group;
	g_autoptr(GArray) principals = g_array_new(FALSE, FALSE, sizeof(tg_principal));
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file->lock);

	if (file->table == NULL)
		return identity_refused(group, TG_USER_UNREACHABLE, file->failure->message);

	bool listed = users_table_collect(file->table, name, principals);

	for (; aliases != NULL && *aliases != NULL; aliases++)
		listed |= users_table_collect(file->table, *aliases, principals);
	return listed ? identity_new(group, principals)
		      : identity_refused(group, TG_USER_NOT_FOUND, "no row has this name");
}
