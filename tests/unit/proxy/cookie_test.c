#include "page/cookie.h"

#include <string.h>

#define KEY "a secret"

static void test_any_name_comes_back_until_the_expiry(void)
{
	static const char *const names[] = { "LAB\\ann", "a.b@lab.test", "Zoë; \"x\"=%41, y" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *value = cookie_sign(KEY, names[i], 1000);
		g_autofree char *user = cookie_verify(KEY, value, 999);

		g_assert_cmpstr(user, ==, names[i]);
		g_assert_null(strpbrk(value, " \",;\\"));
		g_assert_null(cookie_verify(KEY, value, 1000));
		g_assert_null(cookie_verify("another secret", value, 999));
	}
}

static void test_every_change_and_truncation_is_refused(void)
{
	g_autofree char *value = cookie_sign(KEY, "LAB\\ann", 1000);

	for (size_t i = 0; value[i] != '\0'; i++) {
		g_autofree char *cut = g_strndup(value, i);
		g_autofree char *changed = g_strdup(value);

		changed[i] ^= 1;
		g_assert_null(cookie_verify(KEY, cut, 0));
		g_assert_null(cookie_verify(KEY, changed, 0));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cookie/round-trip", test_any_name_comes_back_until_the_expiry);
	g_test_add_func("/cookie/tampering", test_every_change_and_truncation_is_refused);
	return g_test_run();
}
