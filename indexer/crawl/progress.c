#include "progress.h"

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

json_t *progress_counts(const struct progress *progress)
{
	return json_pack("{sI sI sI sI sI}", "examined", (json_int_t)progress->examined, "added",
			 (json_int_t)progress->added, "changed", (json_int_t)progress->changed,
			 "repermitted", (json_int_t)progress->repermitted, "deleted",
			 (json_int_t)progress->deleted);
}

char *progress_spell_counts(json_t *counts)
{
	GString *text = g_string_new(NULL);
	const char *name;
	json_t *count;

	json_object_foreach (counts, name, count)
		g_string_append_printf(text, "%s%" JSON_INTEGER_FORMAT " %s", text->len ? ", " : "",
				       json_integer_value(count), name);
	return g_string_free(text, FALSE);
}
