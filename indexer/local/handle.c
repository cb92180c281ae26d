#include "handle.h"

#include "permissions.h"

#include <trimgate/error.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#define SEARCH_BY_ALL (S_IXUSR | S_IXGRP | S_IXOTH)
#define MAX_ABOVE_KB 1024

bool fail_with_errno(GError **error, const char *doing)
{
	int number = errno;
	enum tg_error code = TG_ERROR_FAILED;

	if (number == EACCES || number == EPERM)
		code = TG_ERROR_DENIED;
	else if (number == ENOENT || number == ENOTDIR)
		code = TG_ERROR_NOT_FOUND;
	else if (number == ESTALE || number == ENOTCONN)
		code = TG_ERROR_UNAVAILABLE;
	return tg_fail(error, code, "%s: %s", doing, g_strerror(number));
}

static bool handle_examine(struct handle *handle, GError **error)
{
	return statx(handle->fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME,
		     &handle->status) == 0 ||
	       fail_with_errno(error, "examining it");
}

static bool handle_step(struct handle *handle, const char *name, GError **error)
{
	int fd = openat(handle->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);

	if (fd < 0)
		return fail_with_errno(error, "opening it");
	if (handle->fd >= 0)
		close(handle->fd);
	handle->fd = fd;
	g_snprintf(handle->path, sizeof(handle->path), "/proc/self/fd/%d", fd);
	return handle_examine(handle, error) &&
	       (!S_ISLNK(handle->status.stx_mode) ||
		tg_fail(error, TG_ERROR_NOT_FOUND, "%s is a link, and links are not followed",
			name));
}

static bool anyone_may_search(const struct handle *folder)
{
	return (folder->status.stx_mode & SEARCH_BY_ALL) == SEARCH_BY_ALL &&
	       getxattr(folder->path, "system.posix_acl_access", NULL, 0) < 0 && errno == ENODATA;
}

static bool handle_note_folder(struct handle *handle, GError **error)
{
	if (anyone_may_search(handle))
		return true;

	g_autofree char *text = permissions_read(handle->path, &handle->status, error);

	if (text == NULL)
		return false;
	g_string_append_c(g_string_append(handle->above, text), '\n');
	return handle->above->len <= MAX_ABOVE_KB << 10 ||
	       tg_fail(error, TG_ERROR_INVALID, "the ACLs above it are longer than %d KB",
		       MAX_ABOVE_KB);
}

struct handle *handle_open(const char *path, GError **error)
{
	g_autoptr(handle) handle = g_new(struct handle, 1);
	g_auto(GStrv) names = g_strsplit(path, "/", -1);

	*handle = (struct handle){ AT_FDCWD, .above = g_string_new(NULL) };
	if (!handle_step(handle, "/", error))
		return NULL;
	for (char **name = names; *name != NULL; name++)
		if (**name != '\0' &&
		    !(handle_note_folder(handle, error) && handle_step(handle, *name, error)))
			return NULL;
	return g_steal_pointer(&handle);
}

void handle_close(struct handle *handle)
{
	if (handle == NULL)
		return;
	if (handle->fd >= 0)
		close(handle->fd);
	g_string_free(handle->above, TRUE);
	g_free(handle);
}

char *handle_describe(struct handle *handle, GError **error)
{
	const struct statx *status = &handle->status;
	g_autofree char *own = handle_examine(handle, error)
				       ? permissions_read(handle->path, status, error)
				       : NULL;

	if (own == NULL)
		return NULL;

	/* The number of a deleted file's inode is used again. */
	struct statx_timestamp born =
		status->stx_mask & STATX_BTIME ? status->stx_btime : (struct statx_timestamp){ 0 };

	return g_strdup_printf("%s%s\t%llx.%llx.%x", handle->above->str, own, status->stx_ino,
			       born.tv_sec, born.tv_nsec);
}

const char *descriptor_identity(const char *descriptor)
{
	return strchrnul(descriptor, '\t');
}
