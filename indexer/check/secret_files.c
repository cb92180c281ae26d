#include "steps.h"

#include <trimgate/secret.h>

#include <errno.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#define SERVICES_FOLDER "/etc/trimgate"

/* Who reads the secrets of each kind of section, when our units run the programs. */
static const struct readers {
	const char *kind;
	const char *key; /* NULL for any */
	const char *group;
	const char *users[4];
} all_readers[] = {
	{ "authority",
	  "key_file",
	  "trimgate",
	  { "trimgate-authority", "trimgate-proxy", "trimgate-indexer" } },
	{ "authority", NULL, "trimgate-authority", { "trimgate-authority" } },
	{ "domain", NULL, "trimgate-authority", { "trimgate-authority" } },
	{ "proxy", NULL, "trimgate-proxy", { "trimgate-proxy" } },
	{ "solr", NULL, "trimgate-solr", { "trimgate-proxy", "trimgate-indexer" } },
	{ NULL, NULL, "trimgate-indexer", { "trimgate-indexer" } },
};

static const struct readers *readers_of(const char *kind, const char *key)
{
	const struct readers *readers = all_readers;

	while (readers->kind != NULL &&
	       (!g_str_equal(readers->kind, kind) || !g_str_equal(readers->key ?: key, key)))
		readers++;
	return readers;
}

/* Asks the kernel, since folders and POSIX ACLs count too. */
static bool user_may_read(const struct passwd *user, const char *path)
{
	g_autofree char *group = g_strdup_printf("%u", user->pw_gid);
	const char *const command[] = {
		"setpriv",	 "--reuid", user->pw_name, "--regid", group,
		"--init-groups", "test",    "-r",	   path,      NULL
	};
	int status = 0;

	g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
		     &status, NULL);
	return status == 0;
}

/* Returns a service's account that cannot read the file, or NULL. */
static const char *find_shut_out(const struct checkup *checkup, const struct readers *readers,
				 const char *path)
{
	g_autofree char *config =
		g_canonicalize_filename(tg_config_path(checkup->settings->config), NULL);

	if (geteuid() != 0 || !g_str_has_prefix(config, SERVICES_FOLDER "/"))
		return NULL;
	for (const char *const *name = readers->users; *name != NULL; name++) {
		const struct passwd *user = getpwnam(*name);

		if (user != NULL && !user_may_read(user, path))
			return *name;
	}
	return NULL;
}

bool is_closed_to_us(const char *path)
{
	return access(path, R_OK) != 0 && errno == EACCES;
}

static bool check_file(struct checkup *checkup, const char *kind, const char *key, const char *path)
{
	struct step step = { &checkup->report, "secret files", path };
	const struct readers *readers = readers_of(kind, key);
	bool is_one_line = !g_regex_match_simple("keytab|^tls_", key, 0, 0);
	g_autofree char *quoted = g_shell_quote(path);
	g_autoptr(GError) error = NULL;
	struct stat file;

	if (is_closed_to_us(path) && !g_strv_contains(readers->users, "trimgate-indexer"))
		return step_say(step, VERDICT_SKIPPED,
				"it is another program's; run check as root");
	if (stat(path, &file) != 0 || access(path, R_OK) != 0)
		return step_say(step, VERDICT_FAILED, "%s; %s", g_strerror(errno),
				errno == EACCES ? "run check as root"
						: "create it, or correct its path");
	if (file.st_mode & (S_IRWXO | S_IWGRP))
		return step_say(step, VERDICT_FAILED, "its mode %03o is too open; run chmod 640 %s",
				file.st_mode & ACCESSPERMS, quoted);

	const char *shut_out = find_shut_out(checkup, readers, path);

	if (shut_out != NULL)
		return step_say(step, VERDICT_FAILED,
				"the user %s cannot read it; run chgrp %s %s && chmod 640 %s",
				shut_out, readers->group, quoted, quoted);

	g_autoptr(tg_secret) secret = is_one_line ? tg_secret_read(path, &error) : NULL;

	if (secret != NULL && (secret[0] == ' ' || g_str_has_suffix(secret, " ")))
		return step_say(step, VERDICT_WARNING,
				"it starts or ends with a space; remove that unless it is part of "
				"the secret");
	return step_end(step, error, "closed to other users");
}

static void add_files_of(struct tg_section *section, const char *key, GPtrArray *paths)
{
	const struct tg_setting table[] = { { key, TG_SETTING_PATH }, { 0 } };
	const char *path = NULL;

	if (!g_regex_match_simple("(password|key)_file$|keytab|key_dir$", key, 0, 0) ||
	    !tg_section_peek(section, table, &path, NULL))
		return;

	g_autoptr(GDir) folder = g_str_has_suffix(key, "_dir") ? g_dir_open(path, 0, NULL) : NULL;

	if (folder == NULL)
		g_ptr_array_add(paths, g_strdup(path));
	for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
		if (g_str_has_suffix(name, ".key"))
			g_ptr_array_add(paths, g_build_filename(path, name, NULL));
}

void check_secret_files(struct checkup *checkup)
{
	g_autoptr(GPtrArray) sections = tg_config_sections(checkup->settings->config, NULL);

	for (size_t i = 0; i < sections->len; i++) {
		struct tg_section *section = sections->pdata[i];
		const char *key;

		for (size_t j = 0; (key = tg_section_key(section, j)) != NULL; j++) {
			g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

			add_files_of(section, key, paths);
			for (size_t k = 0; k < paths->len; k++)
				check_file(checkup, tg_section_kind(section), key, paths->pdata[k]);
		}
	}
}
