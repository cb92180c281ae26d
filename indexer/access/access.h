#pragma once

#include "access/settings.h"
#include "check.h"
#include "roster.h"
#include "tokens.h"

/*
 * How one share decides access, for the length of one pass and one thread at a time. It asks the
 * server about the share and about SIDs, so any call may block or fail as TG_ERROR_UNAVAILABLE.
 * TG_ERROR_INVALID is about one descriptor alone: hide what that guards, and go on.
 */
struct access;

/* memory is what access_memory() gave after an earlier pass over this share, or NULL. */
struct access *access_open(const struct smb_settings *smb, const struct access_settings *settings,
			   const char *memory, GError **error);
void access_close(struct access *access);

/* What must outlive the pass, as text: the share's last known ACL. May be NULL. */
const char *access_memory(const struct access *access);

/*
 * text is a descriptor as descriptor.h reads it. A guard is text that stands for what a folder and
 * those above it demand of everything inside. Start with "" and enter every folder from the share's
 * root down, the root included.
 */
char *access_enter(struct access *access, const char *guard, const char *text, GError **error);

/* The tokens of a file, given its folder's guard. Equal arguments are compiled once. */
struct tokens *access_tokens(struct access *access, const char *guard, const char *text,
			     GError **error);

/* The checks behind the calls above, for explain. */
const check_list *access_share_checks(const struct access *access);
check_list *access_folder_checks(struct access *access, const char *text, GError **error);
check_list *access_file_checks(struct access *access, const char *text, GError **error);
bool access_is_posix(const struct access *access);
struct roster *access_roster(const struct access *access);
const struct server_facts *access_server_facts(const struct access *access);
