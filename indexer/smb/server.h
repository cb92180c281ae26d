#pragma once

#include "account.h"
#include "settings.h"
#include "worker/child.h"

/*
 * Asks a share's server what libsmbclient cannot, over RPC from a child process. For one thread at
 * a time. TG_ERROR_UNAVAILABLE means no answer; any other error is the server's answer.
 */
struct smb_server;

extern const struct child_role server_role;

struct smb_server *smb_server_open(const struct smb_settings *settings, GError **error);
void smb_server_close(struct smb_server *server);
typedef struct smb_server smb_server;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(smb_server, smb_server_close)

/* The SIDs are interned. */
struct server_facts {
	bool is_windows;
	const char *domain_sid; /* "" if it has joined none */
	const char *own_sid;	/* of its local accounts; on a controller, the domain's */
};

bool smb_server_describe(struct smb_server *server, struct server_facts *facts_out, GError **error);

/* Returns the share's own descriptor, as text. */
char *smb_server_share_acl(struct smb_server *server, GError **error);

/* Fills one account for each SID. */
bool smb_server_find_sids(struct smb_server *server, const char *const *sids,
			  struct account *accounts_out, GError **error);

/* Returns the SID of a user or group. */
char *smb_server_find_name(struct smb_server *server, const char *name, GError **error);

/* Returns the SIDs in a local group. TG_ERROR_NOT_FOUND says that there is no such local group. */
char **smb_server_group_members(struct smb_server *server, const char *sid, GError **error);

/* Returns the UNC paths that a DFS link on this share leads to. */
char **smb_server_link_targets(struct smb_server *server, const char *path, GError **error);
