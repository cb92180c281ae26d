#include "progress.h"

#include <glib.h>

const char *pass_mode_name(enum pass_mode mode)
{
	static const char *const names[] = { "full", "sweep", "changes" };

	return names[mode];
}

double progress_rate(const struct progress *progress)
{
	int64_t elapsed = MAX(g_get_monotonic_time() - progress->started, 1);

	return (double)(progress->examined - progress->resumed) * G_USEC_PER_SEC / elapsed;
}

int64_t progress_estimate(const struct progress *progress)
{
	double rate = progress_rate(progress);

	if (progress->mode != PASS_FULL || rate <= 0)
		return -1;
	return MAX(progress->expected - progress->examined, 0) / rate;
}
