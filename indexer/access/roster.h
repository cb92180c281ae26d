#pragma once

#include "access/settings.h"
#include "smb/server.h"
#include "trustee.h"

/* Learns from one server who holds each SID there, and remembers it. */
struct roster;

/* The arguments must outlive the result. needs_kinds is for POSIX checks. */
struct roster *roster_new(struct smb_server *server, const struct server_facts *facts,
			  const struct access_settings *settings, bool needs_kinds, GError **error);
void roster_free(struct roster *roster);

/* Enters the interned SIDs into the table. Fails only if the server does not answer. */
bool roster_learn(struct roster *roster, const GPtrArray *sids, GError **error);
trustee_table *roster_trustees(const struct roster *roster);

/*
 * Returns the interned SID of a name or SID that an admin wrote. A name that does not resolve is
 * logged and stands for itself, so that it never allows and always denies.
 */
const char *roster_resolve(struct roster *roster, const char *name, GError **error);

/* Returns the SID's name for people, or else the SID. */
const char *roster_name(struct roster *roster, const char *sid);
