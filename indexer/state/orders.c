#include "orders.h"

#include <trimgate/error.h>

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static char *order_path(const char *folder, const char *source, enum order order)
{
	static const char *const names[] = { "pause", "start", "confirm", "reindex" };

	return g_strconcat(folder, "/", source, ".", names[order], NULL);
}

bool order_give(const char *folder, const char *source, enum order order, GError **error)
{
	g_autofree char *path = order_path(folder, source, order);

	if (g_mkdir_with_parents(folder, 0700) == 0 &&
	    (mknod(path, S_IFREG | 0644, 0) == 0 || errno == EEXIST))
		return true;
	return tg_fail(error, TG_ERROR_FAILED, "writing %s: %s", path, g_strerror(errno));
}

bool order_withdraw(const char *folder, const char *source, enum order order, GError **error)
{
	g_autofree char *path = order_path(folder, source, order);

	return unlink(path) == 0 || errno == ENOENT ||
	       tg_fail(error, TG_ERROR_FAILED, "removing %s: %s", path, g_strerror(errno));
}

bool order_stands(const char *folder, const char *source, enum order order)
{
	g_autofree char *path = order_path(folder, source, order);

	return access(path, F_OK) == 0;
}
