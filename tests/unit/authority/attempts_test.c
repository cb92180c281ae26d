#include "password/attempts.h"

#include <glib.h>

static void test_attempts_return_after_a_quiet_window(void)
{
	struct attempts *attempts = attempts_new(2, 100);

	g_assert_true(attempts_take(attempts, "ann", 0));
	g_assert_true(attempts_take(attempts, "ann", 90));
	g_assert_false(attempts_take(attempts, "ann", 189));
	g_assert_true(attempts_take(attempts, "bob", 189));
	g_assert_true(attempts_take(attempts, "ann", 190));
	attempts_free(attempts);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/attempts/return-after-a-quiet-window",
			test_attempts_return_after_a_quiet_window);
	return g_test_run();
}
