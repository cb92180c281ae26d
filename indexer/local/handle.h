#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

/*
 * A file or folder, reached from "/" one name at a time and never through a link. What is read
 * through a handle belongs to that one file and the folders that led to it, whatever is renamed
 * meanwhile.
 */
struct handle {
	int fd;	       /* O_PATH */
	char path[32]; /* names it under /proc, for calls that take no such fd */
	struct statx status;
	GString *above; /* see handle_describe() */
};

/* path is absolute. Errors are as in tree/volume.h. */
struct handle *handle_open(const char *path, GError **error);
void handle_close(struct handle *handle);
typedef struct handle handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(handle, handle_close)

/*
 * Returns a descriptor: a line of permissions.h for each folder above that not everyone may search,
 * then its own as it is now, then a tab and its identity.
 */
char *handle_describe(struct handle *handle, GError **error);

/* Points at the tab of a descriptor, or at its end. */
const char *descriptor_identity(const char *descriptor);

/* Sets the error that errno stands for. Returns false. */
bool fail_with_errno(GError **error, const char *doing);
