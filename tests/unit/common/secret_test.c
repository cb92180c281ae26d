#include <trimgate/secret.h>

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static tg_secret *read_from(const char *contents, GError **error)
{
	g_autofree char *path = NULL;

	close(g_file_open_tmp(NULL, &path, NULL));
	g_file_set_contents(path, contents, -1, NULL);

	tg_secret *secret = tg_secret_read(path, error);

	g_unlink(path);
	return secret;
}

static void test_every_editor_gives_the_same_secret(void)
{
	static const char *const files[] = { " p#ß ", " p#ß \n", " p#ß \r\n \r\n",
					     "\ufeff p#ß \r\n" };

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autoptr(tg_secret) secret = read_from(files[i], NULL);

		g_assert_cmpstr(secret, ==, " p#ß ");
	}
}

static void test_other_files_are_refused_with_the_cause(void)
{
	static const char *const cases[][2] = {
		{ "", "is empty" },
		{ "\r\n", "is empty" },
		{ "username=a\npassword=b\n", "must hold one line" },
		{ "\xff\xfep", "is not UTF-8" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(read_from(cases[i][0], &error));
		g_assert_nonnull(strstr(error->message, cases[i][1]));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/secret/every-editor-gives-the-same-secret",
			test_every_editor_gives_the_same_secret);
	g_test_add_func("/secret/other-files-are-refused-with-the-cause",
			test_other_files_are_refused_with_the_cause);
	return g_test_run();
}
