#include "host.h"

#include <trimgate/error.h>

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>

/* Of one line. It holds a group of about 100,000 members. */
enum {
	MAX_ENTRY_SIZE = 4 << 20
};

struct host {
	GHashTable *members; /* a GPtrArray of names, by gid */
	bool is_self_contained;
};

static bool host_read_group(struct host *host, FILE *file, char *buffer)
{
	struct group group, *found;

	if ((errno = fgetgrent_r(file, &group, buffer, MAX_ENTRY_SIZE, &found)) != 0)
		return false;

	GPtrArray *members = g_hash_table_lookup(host->members, GUINT_TO_POINTER(group.gr_gid));

	if (members == NULL)
		g_hash_table_insert(host->members, GUINT_TO_POINTER(group.gr_gid),
				    members = g_ptr_array_new_with_free_func(g_free));
	for (char **name = group.gr_mem; *name != NULL; name++)
		g_ptr_array_add(members, g_strdup(*name));
	return true;
}

static bool host_read_user(struct host *host, FILE *file, char *buffer)
{
	struct passwd user, *found;

	if ((errno = fgetpwent_r(file, &user, buffer, MAX_ENTRY_SIZE, &found)) != 0)
		return false;

	GPtrArray *members = g_hash_table_lookup(host->members, GUINT_TO_POINTER(user.pw_gid));

	if (members != NULL)
		g_ptr_array_add(members, g_strdup(user.pw_name));
	return true;
}

static bool host_read(struct host *host, const char *path,
		      bool (*read_entry)(struct host *, FILE *, char *), GError **error)
{
	g_autofree char *buffer = g_malloc(MAX_ENTRY_SIZE);
	FILE *file = fopen(path, "re");

	while (file != NULL && read_entry(host, file, buffer))
		continue;

	int ending = errno;

	if (file != NULL)
		fclose(file);
	return (file != NULL && ending == ENOENT) ||
	       tg_fail(error, TG_ERROR_FAILED, "reading %s: %s", path, g_strerror(ending));
}

static bool nss_asks_only_files(void)
{
	g_autofree char *text = NULL;

	return g_file_get_contents("/etc/nsswitch.conf", &text, NULL, NULL) &&
	       !g_regex_match_simple("^\\h*(passwd|group|initgroups)\\h*:(?!(\\h*(files|systemd|\\["
				     "[^]]*]))*\\h*(#|$))",
				     text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

struct host *host_new(GError **error)
{
	struct host *host = g_new(struct host, 1);

	host->members = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	host->is_self_contained = nss_asks_only_files();
	if (!host_read(host, "/etc/group", host_read_group, error) ||
	    !host_read(host, "/etc/passwd", host_read_user, error))
		g_clear_pointer(&host, host_free);
	return host;
}

void host_free(struct host *host)
{
	if (host == NULL)
		return;
	g_hash_table_unref(host->members);
	g_free(host);
}

/* getpwnam(3) lists these as ways to say that there is no such account. */
static bool nss_answered(int result, GError **error)
{
	return result == 0 || result == ENOENT || result == ESRCH ||
	       tg_fail(error, TG_ERROR_UNAVAILABLE, "looking up a Unix account: %s",
		       g_strerror(result));
}

bool host_name(enum grantee grantee, uint32_t id, char **name_out, GError **error)
{
	g_autofree char *buffer = g_malloc(MAX_ENTRY_SIZE);
	struct passwd user, *is_user = NULL;
	struct group group, *is_group = NULL;
	int result = grantee == GRANTEE_USER
			     ? getpwuid_r(id, &user, buffer, MAX_ENTRY_SIZE, &is_user)
			     : getgrgid_r(id, &group, buffer, MAX_ENTRY_SIZE, &is_group);
	const char *name = is_user ? user.pw_name : (is_group ? group.gr_name : NULL);

	*name_out = name != NULL && g_utf8_validate(name, -1, NULL) ? g_strdup(name) : NULL;
	return nss_answered(result, error);
}

bool host_id(enum grantee grantee, const char *name, int64_t *id_out, GError **error)
{
	g_autofree char *buffer = g_malloc(MAX_ENTRY_SIZE);
	struct passwd user, *is_user = NULL;
	struct group group, *is_group = NULL;
	int result = grantee == GRANTEE_USER
			     ? getpwnam_r(name, &user, buffer, MAX_ENTRY_SIZE, &is_user)
			     : getgrnam_r(name, &group, buffer, MAX_ENTRY_SIZE, &is_group);

	*id_out = is_user ? user.pw_uid : (is_group ? (int64_t)group.gr_gid : -1);
	return nss_answered(result, error);
}

const GPtrArray *host_members(const struct host *host, uint32_t gid)
{
	return g_hash_table_lookup(host->members, GUINT_TO_POINTER(gid));
}

bool host_is_self_contained(const struct host *host)
{
	return host->is_self_contained;
}
