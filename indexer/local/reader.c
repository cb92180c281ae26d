#include "reader.h"

#include "handle.h"
#include "notify.h"

#include <trimgate/error.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
	COPY_STEP = 1 << 20
};

struct volume {
	char *root;
	unsigned timeout; /* in seconds */
	/* The file that this request has read, whose permissions must be the ones to go with it. */
	struct handle *read;
};

/* Calls to a dead mount have no timeout, so SIGALRM ends this process, and the parent goes on. */
typedef const struct volume *deadline;

static deadline deadline_start(const struct volume *volume)
{
	alarm(volume->timeout);
	return volume;
}

static void deadline_end(G_GNUC_UNUSED deadline volume)
{
	alarm(0);
}
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(deadline, deadline_end, NULL)

static struct handle *volume_find(const struct volume *volume, const char *path, GError **error)
{
	G_GNUC_UNUSED g_auto(deadline) limit = deadline_start(volume);
	g_autofree char *whole = g_strconcat(volume->root, "/", path, NULL);

	return handle_open(whole, error);
}

/* A root that we may no longer enter is there, and what it holds must be hidden. */
static bool volume_probe(void *self, GError **error)
{
	const struct volume *volume = self;
	g_autoptr(GError) cause = NULL;
	g_autoptr(handle) root = volume_find(volume, "", &cause);

	if (root != NULL ? S_ISDIR(root->status.stx_mode) : tg_error_is(cause, TG_ERROR_DENIED))
		return true;
	return tg_fail(error, TG_ERROR_NOT_FOUND, "%s: %s; url must be the real path of a folder",
		       volume->root, cause != NULL ? cause->message : "it is a file");
}

static void volume_close(void *self)
{
	struct volume *volume = self;

	handle_close(volume->read);
	g_free(volume->root);
	g_free(volume);
}

static void *volume_open(GVariant *login, const char *name, GError **error)
{
	struct volume *volume = g_new(struct volume, 1);

	*volume = (struct volume){ g_strdup(name), g_variant_get_int64(login) / G_USEC_PER_SEC };
	if (!volume_probe(volume, error))
		g_clear_pointer(&volume, volume_close);
	return volume;
}

static bool volume_prepare(void *self, G_GNUC_UNUSED GError **error)
{
	g_clear_pointer(&((struct volume *)self)->read, handle_close);
	return true;
}

static struct entry entry_of(const char *name, const struct stat *status)
{
	unsigned kind = S_ISDIR(status->st_mode) ? ENTRY_FOLDER : ENTRY_SPECIAL;
	int64_t seconds = CLAMP(status->st_mtim.tv_sec, -(1LL << 40), 1LL << 40);

	return (struct entry){ name, S_ISREG(status->st_mode) ? 0 : kind, status->st_size,
			       seconds * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000,
			       status->st_ino };
}

/* After the last entry, its name is NULL. */
static bool volume_next_entry(const struct volume *volume, DIR *listing, struct entry *entry_out,
			      GError **error)
{
	G_GNUC_UNUSED g_auto(deadline) limit = deadline_start(volume);
	const struct dirent *next;
	struct stat status;

	for (errno = 0; (next = readdir(listing)) != NULL; errno = 0) {
		if (fstatat(dirfd(listing), next->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
			*entry_out = entry_of(next->d_name, &status);
			return true;
		}
		/* One entry that cannot be examined is reported when it is opened. */
		if (errno != ENOENT) {
			*entry_out = (struct entry){ next->d_name,
						     next->d_type == DT_DIR ? ENTRY_FOLDER : 0 };
			return true;
		}
	}
	*entry_out = (struct entry){ 0 };
	return errno == 0 || fail_with_errno(error, "listing it");
}

/* Linux lets no folder be mounted into itself without end, so "." need not come first. */
static bool volume_list(void *volume, const char *path, entry_fn found, void *data, GError **error)
{
	g_autoptr(handle) folder = volume_find(volume, path, error);
	G_GNUC_UNUSED g_auto(deadline) limit = deadline_start(volume);
	DIR *listing = folder != NULL ? opendir(folder->path) : NULL;
	struct entry entry;
	bool listed;

	if (listing == NULL)
		return folder != NULL && fail_with_errno(error, "listing it");
	while ((listed = volume_next_entry(volume, listing, &entry, error)) && entry.name != NULL)
		if (!g_str_equal(entry.name, "."))
			found(&entry, data);
	closedir(listing);
	return listed;
}

static char *volume_descriptor(void *self, const char *path, GError **error)
{
	struct volume *volume = self;
	g_autoptr(handle) file = g_steal_pointer(&volume->read) ?: volume_find(volume, path, error);
	G_GNUC_UNUSED g_auto(deadline) limit = deadline_start(volume);

	return file != NULL ? handle_describe(file, error) : NULL;
}

static bool volume_stat(void *volume, const char *path, struct entry *entry, GError **error)
{
	g_autoptr(handle) file = volume_find(volume, path, error);
	struct stat status;

	if (file == NULL)
		return false;
	if (fstat(file->fd, &status) != 0)
		return fail_with_errno(error, "examining it");
	*entry = entry_of(entry->name, &status);
	return true;
}

static bool volume_copy(const struct volume *volume, int from, int to, uint64_t left,
			GError **error)
{
	for (ssize_t copied = 1; left > 0 && copied > 0; left -= copied) {
		G_GNUC_UNUSED g_auto(deadline) limit = deadline_start(volume);

		if ((copied = sendfile(to, from, NULL, MIN(left, COPY_STEP))) < 0)
			return fail_with_errno(error, "reading it");
	}
	return true;
}

static bool volume_read(void *self, const char *path, int copy, uint64_t max_size, GError **error)
{
	struct volume *volume = self;

	if ((volume->read = volume_find(volume, path, error)) == NULL)
		return false;
	if (!S_ISREG(volume->read->status.stx_mode))
		return tg_fail(error, TG_ERROR_NOT_FOUND, "it is no longer a file");

	G_GNUC_UNUSED g_auto(deadline) limit = deadline_start(volume);
	/* A lease of Samba's or NFS's would make the open wait. */
	int fd = open(volume->read->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return fail_with_errno(error, "opening it");

	bool copied = volume_copy(volume, fd, copy, max_size, error);

	close(fd);
	return copied;
}

static bool volume_watch(void *volume, const char *path, notice_fn noticed, void *data,
			 GError **error)
{
	g_autofree char *top = g_build_filename(((struct volume *)volume)->root, path, NULL);

	return notify_run(top, noticed, data, error);
}

static void local_reader_serve(int channel)
{
	static const struct volume_kind kind = {
		.open = volume_open,
		.close = volume_close,
		.prepare = volume_prepare,
		.probe = volume_probe,
		.list = volume_list,
		.descriptor = volume_descriptor,
		.stat = volume_stat,
		.read = volume_read,
		.watch = volume_watch,
	};

	reader_serve(channel, &kind);
}

const struct child_role local_reader_role = { "local-reader", local_reader_serve };

struct reader_recipe local_reader_recipe(const struct local_settings *settings)
{
	return (struct reader_recipe){ &local_reader_role,
				       g_variant_ref_sink(g_variant_new_int64(settings->timeout)),
				       settings->timeout };
}
