#pragma once

#include "permissions.h"

/* What this machine knows about its Unix accounts. For one thread at a time. */
struct host;

/* Reads /etc/passwd and /etc/group. */
struct host *host_new(GError **error);
void host_free(struct host *host);

/* Asks NSS for the name of a user or group. One without a name gives NULL, and is no error. */
bool host_name(enum grantee grantee, uint32_t id, char **name_out, GError **error);

/* The same for the number of a name, with -1 for none. */
bool host_id(enum grantee grantee, const char *name, int64_t *id_out, GError **error);

/* The names of the users in a group of /etc/group, or NULL for any other group. */
const GPtrArray *host_members(const struct host *host, uint32_t gid);

/* Whether those are all, because no directory adds users or memberships. */
bool host_is_self_contained(const struct host *host);
