#pragma once

#include "settings.h"

/*
 * A login to one share; the only module that calls libsmbclient. It must stay on the one thread
 * of its process. Paths are as in location.h. A refusal is TG_ERROR_DENIED, a missing file
 * TG_ERROR_NOT_FOUND, and a lost server TG_ERROR_UNAVAILABLE.
 */
struct smb_session;

struct smb_entry {
	const char *name;
	bool is_folder;
	bool is_link; /* a reparse point, which may lead to another share */
	uint64_t size;
	int64_t modified; /* microseconds since 1970 */
};

/* Connects, so that a wrong login or share fails here. */
struct smb_session *smb_session_open(const struct smb_settings *settings, GError **error);
void smb_session_close(struct smb_session *session);
typedef struct smb_session smb_session;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(smb_session, smb_session_close)

bool smb_session_list(struct smb_session *session, const char *path,
		      void (*found)(const struct smb_entry *entry, void *data), void *data,
		      GError **error);

/* Returns the NT descriptor in the text form that access/descriptor.h reads. */
char *smb_session_descriptor(struct smb_session *session, const char *path, GError **error);

/* Copies the file's first max_size bytes to fd. */
bool smb_session_read(struct smb_session *session, const char *path, int fd, uint64_t max_size,
		      GError **error);
