#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* The mode and access ACL of a file or folder. As text they are "UID GID u::rw-,g::r--,o::---". */

enum permission {
	PERMISSION_SEARCH = S_IXOTH,
	PERMISSION_READ = S_IROTH,
};

enum grantee {
	GRANTEE_USER,
	GRANTEE_GROUP,
	GRANTEE_OTHERS,
};

struct grant {
	enum grantee grantee;
	uint32_t id;
	bool allow;
};

/* Returns the text, for the file at this path with this status. */
char *permissions_read(const char *path, const struct statx *status, GError **error);

/* Returns a GArray of struct grant, of which the first that names a user decides as Linux does. */
GArray *permissions_grants(const char *text, enum permission wanted, GError **error);
