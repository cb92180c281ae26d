#include "secrets.h"

#include <trimgate/error.h>
#include <trimgate/secret.h>

#include <errno.h>
#include <grp.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	KEY_BYTES = 32
};

static bool secret_write(const char *path, const char *group_name, const char *secret,
			 GError **error)
{
	const struct group *group = getgrnam(group_name);
	g_autoptr(tg_secret) line = g_strconcat(secret, "\n", NULL);

	if (!g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error))
		return false;
	if (group != NULL && chown(path, -1, group->gr_gid) == 0)
		chmod(path, 0640);
	return true;
}

bool secret_generate(const char *folder, const char *name, const char *group, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	unsigned char random[KEY_BYTES];

	if (g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	if (getentropy(random, sizeof(random)) != 0)
		return tg_fail(error, TG_ERROR_FAILED, "generating a key: %s", g_strerror(errno));

	g_autoptr(tg_secret) key =
		g_compute_checksum_for_data(G_CHECKSUM_SHA256, random, sizeof(random));

	explicit_bzero(random, sizeof(random));
	return secret_write(path, group, key, error);
}

bool secret_ask(const char *folder, const char *name, const char *group, const char *account,
		GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *prompt = g_strdup_printf("Password of %s: ", account);

	if (g_file_test(path, G_FILE_TEST_EXISTS))
		return true;

	char *typed = getpass(prompt);
	g_autoptr(tg_secret) password = g_strdup(typed ?: "");

	if (typed != NULL)
		explicit_bzero(typed, strlen(typed));
	if (password[0] == '\0')
		printf("Write the password of %s into %s.\n", account, path);
	return secret_write(path, group, password, error);
}
