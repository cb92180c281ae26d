#include "dfs.h"
#include "share.h"

#include "access/access.h"

#include <trimgate/error.h>

/* The gates of one share, or why there are none. */
struct gates {
	struct access *access;
	GError *failure;
};

struct scan {
	const struct share_settings *settings;
	struct pass *pass;
	struct reader_recipe reader;
	struct dfs *dfs;
	GHashTable *gates; /* by volume */
};

static void gates_free(void *data)
{
	struct gates *gates = data;

	access_close(gates->access);
	g_clear_error(&gates->failure);
	g_free(gates);
}

static struct gates *gates_open(struct scan *scan, const char *volume)
{
	struct gates *gates = g_new0(struct gates, 1);
	g_autoptr(location) place = location_parse(volume, NULL);
	const struct share *share = share_settings_find(scan->settings, place, &gates->failure);
	g_autofree char *memory = share_memory(scan->pass->state, place);

	/* The walk has tried the source's own share. A server may describe one that it lacks. */
	if (share == &scan->settings->own ||
	    (share != NULL &&
	     reader_probe(&scan->reader, &scan->pass->settings->extract, volume, &gates->failure)))
		gates->access = access_open(&share->smb, &share->access, memory, &gates->failure);
	if (gates->access != NULL)
		share_remember(scan->pass->state, place, access_memory(gates->access));
	return gates;
}

static struct access *scan_access(struct scan *scan, const char *volume, GError **error)
{
	struct gates *gates = g_hash_table_lookup(scan->gates, volume);

	if (gates == NULL)
		g_hash_table_insert(scan->gates, g_strdup(volume),
				    gates = gates_open(scan, volume));
	if (gates->failure != NULL)
		g_propagate_error(error, g_error_copy(gates->failure));
	return gates->access;
}

static bool scan_can_use(const struct location *target, void *scan, GError **error)
{
	g_autofree char *volume = location_unc(target, "");

	return scan_access(scan, volume, error) != NULL;
}

static bool scan_locate(void *self, const struct place *link, struct place *place_out,
			GError **error)
{
	struct scan *scan = self;
	g_autofree char *unc = link ? g_strconcat(link->volume, "/", link->path, NULL) : NULL;
	g_autoptr(location) start = link ? location_parse(unc, error) : NULL;
	g_autoptr(location) found = NULL;

	if (link == NULL)
		found = dfs_resolve(scan->dfs, scan->settings->root, error);
	else if (start != NULL)
		found = dfs_follow(scan->dfs, start, error);
	if (found != NULL)
		*place_out = (struct place){ location_unc(found, ""), g_strdup(found->path) };
	return found != NULL;
}

static char *scan_enter(void *scan, const char *volume, const char *guard, const char *descriptor,
			GError **error)
{
	struct access *access = scan_access(scan, volume, error);

	return access != NULL ? access_enter(access, guard, descriptor, error) : NULL;
}

static struct tokens *scan_tokens(void *scan, const char *volume, const char *guard,
				  const char *descriptor, GError **error)
{
	struct access *access = scan_access(scan, volume, error);

	return access != NULL ? access_tokens(access, guard, descriptor, error) : NULL;
}

static char *scan_url_of_key(void *self, const char *key)
{
	const struct location *root = ((struct scan *)self)->settings->root;
	g_autofree char *path = path_join(root->path, key);

	return location_url(root, path);
}

static void scan_forget(void *self)
{
	struct scan *scan = self;

	g_hash_table_remove_all(scan->gates);
	dfs_free(scan->dfs);
	scan->dfs = dfs_new(scan->settings, scan_can_use, scan);
}

bool share_scan(struct pass *pass, GError **error)
{
	const struct share_settings *settings = pass->source->own;
	g_autoptr(GHashTable) gates =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, gates_free);
	struct scan scan = { settings, pass, share_reader_recipe(settings), .gates = gates };
	g_autofree char *home = location_unc(settings->root, "");
	struct tree tree = {
		.settings = &settings->tree,
		.reader = scan.reader,
		.home = home,
		.self = &scan,
		.locate = scan_locate,
		.enter = scan_enter,
		.tokens = scan_tokens,
		.url_of_key = scan_url_of_key,
		.forget = scan_forget,
	};

	scan.dfs = dfs_new(settings, scan_can_use, &scan);

	bool ended = tree_scan(&tree, pass, error);

	dfs_free(scan.dfs);
	g_variant_unref(tree.reader.login);
	return ended;
}
