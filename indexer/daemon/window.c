#include "window.h"

#include <trimgate/error.h>

#include <string.h>

enum {
	DAY_MINUTES = 24 * 60
};

#define DAYS "montuewedthufrisatsun"
#define DAY "(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
#define TIME "([01]?\\d|2[0-3]|24(?=:00)):([0-5]\\d)"
#define DASH "\\s*[-–]\\s*"
#define WINDOW "^(?:" DAY "(?:" DASH DAY ")?)?\\s*(?:" TIME DASH TIME ")?$"

struct window {
	int first_day, last_day; /* from 0 for Monday; the days on which it opens */
	int opens, closes;	 /* minutes of the day */
};

static int match_day(const GMatchInfo *match, int group, int fallback)
{
	g_autofree char *name = g_match_info_fetch(match, group);

	return name != NULL && name[0] != '\0' ? (int)(strstr(DAYS, name) - DAYS) / 3 : fallback;
}

static int match_minute(const GMatchInfo *match, int group, int fallback)
{
	g_autofree char *hour = g_match_info_fetch(match, group);
	g_autofree char *minute = g_match_info_fetch(match, group + 1);

	if (hour == NULL || hour[0] == '\0')
		return fallback;
	return g_ascii_strtoll(hour, NULL, 10) * 60 + g_ascii_strtoll(minute, NULL, 10);
}

static bool window_parse(const char *text, struct window *window_out)
{
	g_autoptr(GRegex) syntax = g_regex_new(WINDOW, 0, 0, NULL);
	g_autofree char *lower = g_ascii_strdown(text, -1);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(syntax, lower, 0, &match))
		return false;
	*window_out = (struct window){
		.first_day = match_day(match, 1, 0),
		.last_day = match_day(match, 2, match_day(match, 1, 6)),
		.opens = match_minute(match, 3, 0),
		.closes = match_minute(match, 5, DAY_MINUTES),
	};
	return window_out->opens != window_out->closes;
}

bool window_check(const char *window, GError **error)
{
	struct window unused;

	return window_parse(window, &unused) || tg_fail(error, TG_ERROR_CONFIG,
							"must list times such as 22:00-06:00, "
							"Sat-Sun or Mon-Fri 19:00-07:00, not %s",
							window);
}

static bool opens_on(const struct window *window, int day)
{
	return (day - window->first_day + 14) % 7 <= (window->last_day - window->first_day + 7) % 7;
}

static bool window_contains(const struct window *window, int day, int minute)
{
	if (window->opens < window->closes)
		return opens_on(window, day) && minute >= window->opens && minute < window->closes;
	return (opens_on(window, day) && minute >= window->opens) ||
	       (opens_on(window, day - 1) && minute < window->closes);
}

bool windows_contain(const char *const *windows, GDateTime *time)
{
	int day = g_date_time_get_day_of_week(time) - 1;
	int minute = g_date_time_get_hour(time) * 60 + g_date_time_get_minute(time);
	struct window window;

	for (size_t i = 0; windows != NULL && windows[i] != NULL; i++)
		if (window_parse(windows[i], &window) && window_contains(&window, day, minute))
			return true;
	return windows == NULL;
}
