#include "daemon/window.h"

/* 4 January 2027 is a Monday. */
enum day {
	MONDAY = 4,
	FRIDAY = 8,
	SATURDAY,
	SUNDAY,
};

static void test_times_in_and_out_of_windows(void)
{
	static const struct {
		const char *window;
		enum day day;
		int hour, minute;
		bool inside;
	} cases[] = {
		{ "9:00-17:30", MONDAY, 9, 0, true },
		{ "9:00 – 17:30", MONDAY, 17, 30, false },
		{ "22:00-06:00", SUNDAY, 5, 59, true },
		{ "22:00-06:00", SUNDAY, 12, 0, false },
		{ "00:00-24:00", FRIDAY, 23, 59, true },
		{ "Saturday", SATURDAY, 0, 0, true },
		{ "sat", SUNDAY, 0, 0, false },
		{ "Sat-Mon", MONDAY, 12, 0, true },
		{ "Sat-Mon", FRIDAY, 12, 0, false },
		{ "Mon-Fri 19:00-07:00", SATURDAY, 6, 0, true },
		{ "Mon-Fri 19:00-07:00", MONDAY, 6, 0, false },
		{ "SUN 23:00-01:00", MONDAY, 0, 30, true },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GDateTime) time = g_date_time_new_utc(2027, 1, cases[i].day,
								cases[i].hour, cases[i].minute, 0);

		g_test_message("%s", cases[i].window);
		g_assert_true(window_check(cases[i].window, NULL));
		g_assert_cmpint(windows_contain((const char *[]){ cases[i].window, NULL }, time),
				==, cases[i].inside);
		g_assert_true(windows_contain(NULL, time));
	}
}

static void test_unclear_windows_are_refused(void)
{
	static const char *const windows[] = { "night",	      "22-6",	     "25:00-06:00",
					       "24:30-06:00", "10:00-10:00", "Mon 10:00" };

	for (size_t i = 0; i < G_N_ELEMENTS(windows); i++)
		g_assert_false(window_check(windows[i], NULL));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/window/times-in-and-out", test_times_in_and_out_of_windows);
	g_test_add_func("/window/unclear-ones-are-refused", test_unclear_windows_are_refused);
	return g_test_run();
}
