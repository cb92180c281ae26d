#include "local.h"

#include "accounts.h"
#include "gatekeeper.h"
#include "handle.h"
#include "reader.h"

#include <trimgate/error.h>

#include <string.h>

#define SCHEME "file://"

static bool has_scheme(const char *text)
{
	return g_ascii_strncasecmp(text, "file:", strlen("file:")) == 0;
}

/* Takes a file URL, percent-encoded or not, or an absolute path. Anything else gives NULL. */
static char *path_parse(const char *text)
{
	bool is_url = g_ascii_strncasecmp(text, SCHEME, strlen(SCHEME)) == 0;
	const char *rest = is_url ? text + strlen(SCHEME) : text;
	g_autofree char *decoded = is_url ? g_uri_unescape_string(rest, "/") : NULL;
	const char *path = decoded ?: rest;

	if (path[0] != '/' || path[1] == '/' || !g_utf8_validate(path, -1, NULL))
		return NULL;
	return g_canonicalize_filename(path, NULL);
}

static bool check_url(const char *url, GError **error)
{
	g_autofree char *path = path_parse(url);

	return path != NULL ||
	       tg_fail(error, TG_ERROR_CONFIG, "must be like file:///srv/docs, with three slashes");
}

static const struct tg_setting local_table[] = {
	{ TG_SETTING(local_settings, url, TEXT), .check = check_url },
	{ TG_SETTING(local_settings, timeout, DURATION), .fallback = "30s",
	  .min = G_TIME_SPAN_SECOND, .max = G_TIME_SPAN_HOUR },
	{ TG_SETTING(local_settings, match_names, BOOL) },
	{ TG_SETTING(local_settings, unix_accounts, LIST), .check = accounts_check_statement },
	{ TG_SETTING(local_settings, share_users, LIST) },
	{ TG_SETTING(local_settings, share_denied_users, LIST) },
	{ TG_SETTING(local_settings, tree, GROUP), .group = tree_settings_table },
	{ 0 },
};

static bool local_claims(struct tg_section *section)
{
	static const struct tg_setting table[] = { { TG_SETTING(local_settings, url, TEXT) },
						   { 0 } };
	struct local_settings settings = { 0 };

	return tg_section_peek(section, table, &settings, NULL) && settings.url != NULL &&
	       has_scheme(settings.url);
}

static bool local_configure(struct source_settings *source, struct tg_config *config,
			    GError **error)
{
	struct local_settings *settings = source->own;

	settings->root = path_parse(settings->url);
	settings->directory = tg_directory_new(config, error);
	return settings->directory != NULL;
}

static void local_clear(struct source_settings *source)
{
	struct local_settings *settings = source->own;

	tg_directory_free(settings->directory);
	g_free(settings->root);
}

static char *local_path_of_key(const struct source_settings *source, const char *key)
{
	return g_build_filename(((const struct local_settings *)source->own)->root, key, NULL);
}

static char *local_key_of_path(const struct source_settings *source, const char *text)
{
	const char *root = ((const struct local_settings *)source->own)->root;
	size_t length = g_str_equal(root, "/") ? 0 : strlen(root);
	g_autofree char *path = path_parse(text);

	if (path == NULL || strncmp(path, root, length) != 0)
		return NULL;
	if (path[length] == '/')
		return g_strdup(path + length + 1);
	return path[length] == '\0' ? g_strdup("") : NULL;
}

struct scan {
	const struct source_settings *source;
	struct gatekeeper *keeper;
};

static bool scan_locate(void *self, G_GNUC_UNUSED const struct place *link, struct place *place_out,
			G_GNUC_UNUSED GError **error)
{
	*place_out = (struct place){ local_path_of_key(((struct scan *)self)->source, ""),
				     g_strdup("") };
	return true;
}

/* These two need no guard: each descriptor holds the folders that its file was reached through. */
static char *scan_enter(void *self, G_GNUC_UNUSED const char *volume,
			G_GNUC_UNUSED const char *guard, const char *descriptor, GError **error)
{
	return gatekeeper_guard(((struct scan *)self)->keeper, descriptor, error);
}

static struct tokens *scan_tokens(void *self, G_GNUC_UNUSED const char *volume,
				  G_GNUC_UNUSED const char *guard, const char *descriptor,
				  GError **error)
{
	return gatekeeper_tokens(((struct scan *)self)->keeper, descriptor, error);
}

static char *scan_url_of_key(void *self, const char *key)
{
	g_autofree char *path = local_path_of_key(((struct scan *)self)->source, key);

	return g_string_free(g_string_append_uri_escaped(g_string_new(SCHEME), path, "/", FALSE),
			     FALSE);
}

static bool local_scan(struct pass *pass, GError **error)
{
	const struct local_settings *settings = pass->source->own;
	g_autoptr(gatekeeper) keeper = gatekeeper_new(settings, error);
	struct tree tree = {
		.settings = &settings->tree,
		.reader = local_reader_recipe(settings),
		.home = settings->root,
		.self = &(struct scan){ pass->source, keeper },
		.locate = scan_locate,
		.enter = scan_enter,
		.tokens = scan_tokens,
		.url_of_key = scan_url_of_key,
		.identity = descriptor_identity,
	};
	bool ended = keeper != NULL && tree_scan(&tree, pass, error);

	g_variant_unref(tree.reader.login);
	return ended;
}

static void local_watch(const struct indexer_settings *settings,
			const struct source_settings *source, const struct watch_sink *sink)
{
	struct reader_recipe reader = local_reader_recipe(source->own);

	tree_watch(&reader, settings, source, sink);
	g_variant_unref(reader.login);
}

const struct source_kind local_kind = {
	.name = "local",
	.claims = local_claims,
	.table = local_table,
	.settings_size = sizeof(struct local_settings),
	.configure = local_configure,
	.clear = local_clear,
	.scan = local_scan,
	.sweeps = true,
	.watch = local_watch,
	.path_of_key = local_path_of_key,
	.key_of_path = local_key_of_path,
};
