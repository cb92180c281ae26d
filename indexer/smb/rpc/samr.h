#pragma once

#include "rpc.h"

/* Returns the SIDs in a BUILTIN or server-local group (MS-SAMR). */
char **samr_group_members(struct rpc *rpc, const char *group_sid, GError **error);
