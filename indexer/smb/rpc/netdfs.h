#pragma once

#include "rpc.h"

/* Returns the UNC paths of a DFS link's targets that are online (MS-DFSNM). */
char **netdfs_link_targets(struct rpc *rpc, const char *link_unc, GError **error);
