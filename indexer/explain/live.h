#pragma once

#include "access/access.h"
#include "subject.h"

/* Where a file lies, and the settings under which it is crawled. */
struct live_file {
	const struct smb_settings *smb;
	const struct access_settings *access;
	const char *memory; /* as for access_open() */
	const char *path;   /* from the share's root */
};

/*
 * Reads the file's permissions now. Returns {"allows", "gates", "rules"}: for each gate the entry
 * that decides for this user, and the rules that a crawl would store. It calls libsmbclient, so
 * its process must have one thread.
 */
json_t *live_explain(const struct live_file *file, const struct subject *subject, GError **error);
