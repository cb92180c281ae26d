#include "meter.h"

#include <trimgate/log.h>

#include <stdio.h>
#include <unistd.h>

enum {
	BAR_WIDTH = 20,
	LINE_INTERVAL = 10 * G_TIME_SPAN_SECOND,
};

#define CLEAR_LINE "\033[K"

struct meter meter_start(const char *source)
{
	return (struct meter){ source, isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb"),
			       g_get_monotonic_time() + LINE_INTERVAL };
}

static char *describe(const struct progress *progress)
{
	int64_t left = progress_estimate(progress);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " files, %.0f/s",
			progress->examined, MAX(progress->expected, progress->examined),
			progress_rate(progress));
	if (left >= 0)
		g_string_append_printf(text, ", %d:%02d:%02d left", (int)(left / 3600),
				       (int)(left / 60 % 60), (int)(left % 60));
	return g_string_free(text, FALSE);
}

void meter_show(struct meter *meter, const struct progress *progress)
{
	g_autofree char *text = describe(progress);

	if (meter->on_terminal) {
		int64_t done = BAR_WIDTH * progress->examined / MAX(progress->expected, 1);
		g_autofree char *bar = g_strnfill(MIN(done, BAR_WIDTH), '#');

		/* The cursor goes back to the start, so that a warning replaces the bar. */
		fprintf(stderr, CLEAR_LINE "[%-*s] %s\r", BAR_WIDTH, bar, text);
	} else if (g_get_monotonic_time() >= meter->next) {
		meter->next = g_get_monotonic_time() + LINE_INTERVAL;
		tg_log(TG_LOG_INFO, "source %s: %s", meter->source, text);
	}
}

void meter_end(struct meter *meter)
{
	if (meter->on_terminal)
		fputs(CLEAR_LINE, stderr);
}
