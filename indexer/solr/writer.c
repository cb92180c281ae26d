#include "writer.h"

#include <stdatomic.h>

enum {
	BATCH_DOCUMENTS = 1000,
	BATCH_BYTES = 4 << 20,
};

struct writer {
	struct tg_solr *solr;
	char *stale_query; /* matches what the source held before, until it is written again */
	GString *batch;
	size_t batched;
	GThread *sender; /* of the batch before */
	GBytes *sending;
	GError *_Atomic failure;
};

struct writer *writer_new(const struct tg_solr_settings *settings, const char *source,
			  GError **error)
{
	struct writer *writer = g_new0(struct writer, 1);
	g_autofree char *query = g_strdup_printf("source:\"%s\"", source);

	writer->solr = tg_solr_new(&settings->peer, settings->collection);
	writer->batch = g_string_new("[");

	g_autoptr(json_t) answer =
		tg_solr_select(writer->solr, error, "q", query, "rows", "1", "sort",
			       "_version_ desc", "fl", "_version_", NULL);
	json_t *newest = json_array_get(tg_json_at(answer, "response", "docs", NULL), 0);

	writer->stale_query =
		g_strdup_printf("+%s +_version_:[* TO %" JSON_INTEGER_FORMAT "]", query,
				json_integer_value(json_object_get(newest, "_version_")));
	if (answer == NULL)
		g_clear_pointer(&writer, writer_free);
	return writer;
}

static void writer_wait(struct writer *writer)
{
	g_clear_pointer(&writer->sender, g_thread_join);
	g_clear_pointer(&writer->sending, g_bytes_unref);
}

void writer_free(struct writer *writer)
{
	if (writer == NULL)
		return;
	writer_wait(writer);
	if (writer->failure != NULL)
		g_error_free(writer->failure);
	g_string_free(writer->batch, TRUE);
	g_free(writer->stale_query);
	tg_solr_free(writer->solr);
	g_free(writer);
}

static void *writer_send(void *data)
{
	struct writer *writer = data;
	GError *failure = NULL;

	if (writer->failure == NULL) {
		json_decref(tg_solr_post_json(writer->solr, "update", writer->sending, &failure));
		writer->failure = failure;
	}
	return NULL;
}

static void writer_flush(struct writer *writer)
{
	writer_wait(writer);
	writer->sending = g_string_free_to_bytes(g_string_append_c(writer->batch, ']'));
	writer->sender = g_thread_new("solr", writer_send, writer);
	writer->batch = g_string_new("[");
	writer->batched = 0;
}

void writer_add(struct writer *writer, const json_t *document)
{
	g_autoptr(GBytes) text = tg_json_dump(document);

	if (writer->batched++ > 0)
		g_string_append_c(writer->batch, ',');
	g_string_append_len(writer->batch, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
	if (writer->batched >= BATCH_DOCUMENTS || writer->batch->len >= BATCH_BYTES)
		writer_flush(writer);
}

bool writer_check(struct writer *writer, GError **error)
{
	const GError *failure = writer->failure;

	if (failure != NULL)
		g_propagate_error(error, g_error_copy(failure));
	return failure == NULL;
}

bool writer_finish(struct writer *writer, GError **error)
{
	g_autoptr(json_t) command = json_pack("{s{ss}}", "delete", "query", writer->stale_query);
	g_autoptr(GBytes) body = tg_json_dump(command);

	writer_flush(writer);
	writer_wait(writer);
	if (!writer_check(writer, error))
		return false;

	g_autoptr(json_t) answer =
		tg_solr_post_json(writer->solr, "update?commit=true", body, error);

	return answer != NULL;
}
