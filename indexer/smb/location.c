#include "location.h"

#include <trimgate/error.h>

#include <string.h>

#define SCHEME "smb://"

static char *strip_form(const char *text)
{
	if (g_ascii_strncasecmp(text, SCHEME, strlen(SCHEME)) == 0)
		return g_uri_unescape_string(text + strlen(SCHEME), "/")
			       ?: g_strdup(text + strlen(SCHEME));
	return strspn(text, "\\/") == 2 ? g_strdup(text + 2) : g_strdup("");
}

struct location *location_parse(const char *text, GError **error)
{
	g_autofree char *plain = strip_form(text);
	g_auto(GStrv) words = g_strsplit_set(plain, "\\/", -1);
	g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, NULL, TRUE);

	for (char **word = words; *word != NULL; word++)
		if (**word != '\0')
			g_ptr_array_add(parts, *word);

	char **part = (char **)parts->pdata;

	if (parts->len < 2 || !g_utf8_validate(plain, -1, NULL) ||
	    strpbrk(part[0], "@:;") != NULL || g_strv_contains((const char **)words, ".") ||
	    g_strv_contains((const char **)words, "..")) {
		tg_fail(error, TG_ERROR_INVALID,
			"must look like smb://server/share/folder or \\\\server\\share\\folder, "
			"without a user or a port");
		return NULL;
	}
	struct location parsed = { g_strdup(part[0]), g_strdup(part[1]),
				   g_strjoinv("/", part + 2) };

	return g_memdup2(&parsed, sizeof(parsed));
}

void location_free(struct location *location)
{
	if (location == NULL)
		return;
	g_free(location->server);
	g_free(location->share);
	g_free(location->path);
	g_free(location);
}

char *location_url(const struct location *location, const char *path)
{
	g_autofree char *plain = g_build_path("/", location->server, location->share, path, NULL);
	GString *url = g_string_new(SCHEME);

	return g_string_free(g_string_append_uri_escaped(url, plain, "/", FALSE), FALSE);
}

char *location_unc(const struct location *location, const char *path)
{
	g_autofree char *plain = g_build_path("/", location->server, location->share, path, NULL);

	return g_strconcat("\\\\", g_strdelimit(plain, "/", '\\'), NULL);
}

static bool same_name(const char *one, size_t one_length, const char *other, size_t other_length)
{
	g_autofree char *one_folded = g_utf8_casefold(one, one_length);
	g_autofree char *other_folded = g_utf8_casefold(other, other_length);

	return g_str_equal(one_folded, other_folded);
}

bool location_same_share(const struct location *one, const struct location *other)
{
	return g_ascii_strcasecmp(one->server, other->server) == 0 &&
	       same_name(one->share, strlen(one->share), other->share, strlen(other->share));
}

const char *location_below(const struct location *outer, const struct location *inner)
{
	const char *rest = inner->path;

	if (!location_same_share(outer, inner))
		return NULL;
	for (const char *name = outer->path; *name != '\0';) {
		size_t length = strcspn(name, "/"), rest_length = strcspn(rest, "/");

		if (!same_name(name, length, rest, rest_length))
			return NULL;
		name += length + (name[length] == '/');
		rest += rest_length + (rest[rest_length] == '/');
	}
	return rest;
}

char *path_join(const char *folder, const char *name)
{
	return g_strconcat(folder, folder[0] != '\0' && name[0] != '\0' ? "/" : "", name, NULL);
}
