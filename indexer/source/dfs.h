#pragma once

#include "share.h"

/* Follows DFS links, through shares that the settings state. */
struct dfs;

/* Judges whether a share can be used, so that another target of the link is tried if not. */
typedef bool (*dfs_judge)(const struct location *target, void *data, GError **error);

/* judge may be NULL. */
struct dfs *dfs_new(const struct share_settings *settings, dfs_judge judge, void *data);
void dfs_free(struct dfs *dfs);
typedef struct dfs dfs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dfs, dfs_free)

/* Returns where a location really is, after any links on its path. */
struct location *dfs_resolve(struct dfs *dfs, const struct location *place, GError **error);

/* The same for a location that is known to be a link. */
struct location *dfs_follow(struct dfs *dfs, const struct location *link, GError **error);
