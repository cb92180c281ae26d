#pragma once

#include <glib.h>
#include <stdbool.h>

/* A place on a share. Paths here start at the share's root, use "/", and are "" for the root. */
struct location {
	char *server;
	char *share;
	char *path;
};

/* Takes smb://server/share/path, percent-encoded or not, or \\server\share\path. */
struct location *location_parse(const char *text, GError **error);
void location_free(struct location *location);
typedef struct location location;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(location, location_free)

/* These spell another path on the same share. */
char *location_url(const struct location *location, const char *path);
char *location_unc(const struct location *location, const char *path);

/* Names on a file server are the same whatever their case. */
bool location_same_share(const struct location *one, const struct location *other);

/* Returns what follows the path of outer in that of inner, or NULL if inner is not within it. */
const char *location_below(const struct location *outer, const struct location *inner);

char *path_join(const char *folder, const char *name);
