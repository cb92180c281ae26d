#include "report.h"

#include "solr/document.h"
#include "source/source.h"
#include "state/orders.h"

#include <trimgate/error.h>

static json_t *time_or_null(int64_t microseconds)
{
	return microseconds != 0 ? document_time(microseconds) : json_null();
}

static json_t *report_counts(struct state *state, bool folders)
{
	json_t *counts = json_object();

	for (int condition = 0; condition < CONDITION_COUNT; condition++)
		json_object_set_new(counts, condition_name(condition),
				    json_integer(items_count(state, condition, folders)));
	return counts;
}

static json_t *report_last_pass(struct state *state)
{
	int64_t ended = state_number(state, FACT_COMPLETE_ENDED);

	if (ended == 0)
		return json_null();
	return json_pack("{so so}", "started",
			 time_or_null(state_number(state, FACT_COMPLETE_STARTED)), "ended",
			 time_or_null(ended));
}

static json_t *report_unfinished_pass(struct state *state)
{
	int64_t started = state_number(state, FACT_UNFINISHED_SINCE);

	if (started == 0)
		return json_null();
	return json_pack("{so sI sI}", "started", time_or_null(started), "examined",
			 (json_int_t)state_number(state, FACT_EXAMINED), "expected",
			 (json_int_t)items_count_expected(state));
}

/* Every visible file has been checked since the last complete pass began. */
static json_t *report_permission_age(struct state *state)
{
	int64_t oldest = state_number(state, FACT_COMPLETE_STARTED)
				 ?: state_number(state, FACT_FIRST_STARTED);

	return oldest != 0 ? json_integer(MAX(g_get_real_time() - oldest, 0) / G_USEC_PER_SEC)
			   : json_null();
}

json_t *report_source(const struct indexer_settings *settings, const struct source_settings *source,
		      struct state *state)
{
	g_autofree char *path = source->kind->path_of_key(source, "");
	g_autofree char *failure = state_text(state, FACT_ERROR);

	return json_pack("{ss ss so sb so so so so so so}", "name", source->name, "kind",
			 source->kind->name, "path", tg_json_text(path), "paused",
			 order_stands(settings->state_dir, source->name, ORDER_PAUSE), "files",
			 report_counts(state, false), "folders", report_counts(state, true),
			 "last_complete_pass", report_last_pass(state), "unfinished_pass",
			 report_unfinished_pass(state), "permission_age_seconds",
			 report_permission_age(state), "error",
			 failure != NULL ? tg_json_text(failure) : json_null());
}

json_t *report_trouble(const struct source_settings *source, const struct trouble *trouble)
{
	g_autofree char *path = trouble->is_orphan
					? g_strdup(trouble->key)
					: source->kind->path_of_key(source, trouble->key);

	return json_pack("{so sb ss so}", "path", tg_json_text(path), "is_folder",
			 trouble->is_folder, "condition", condition_name(trouble->condition),
			 "reason", tg_json_text(trouble->reason));
}

int64_t report_count(struct state *state, enum condition condition)
{
	return items_count(state, condition, false) + items_count(state, condition, true);
}

int64_t report_count_failed(struct state *state)
{
	return report_count(state, CONDITION_FAILED) + report_count(state, CONDITION_WAITING);
}

bool report_check_complete(struct state *state, GError **error)
{
	int64_t held = report_count(state, CONDITION_HELD);
	int64_t failed = report_count_failed(state);

	if (held > 0)
		return tg_fail(
			error, TG_ERROR_FAILED,
			"%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " files are gone, so they "
			"are hidden but not deleted; if that is right, run: trimgate-indexer "
			"confirm %s",
			held, MAX(held, state_number(state, FACT_HELD_OUT_OF)), state->source);
	if (failed > 0)
		return tg_fail(error, TG_ERROR_FAILED,
			       "%" G_GINT64_FORMAT " files or folders could not be read or stored; "
			       "trimgate-indexer status lists them",
			       failed);
	return true;
}
