#include "writer.h"

#include "document.h"

#include <trimgate/error.h>

#include <stdatomic.h>

enum {
	BATCH_CHANGES = 1000,
	BATCH_BYTES = 4 << 20,
};

/* One command of Solr's JSON update format. */
struct change {
	char *id;
	char *label;
	size_t start, end; /* in its batch's text */
};

struct batch {
	GString *text; /* the commands, each followed by a comma */
	GArray *changes;
};

struct writer {
	struct tg_solr *solr;
	struct tokens *hidden;
	struct batch *filling;
	bool dirty;

	/* The sender owns these, and solr, while it runs. */
	GThread *sender;
	struct batch *sending;
	GPtrArray *rejections;
	GError *_Atomic failure;
};

static void change_clear(void *data)
{
	struct change *change = data;

	g_free(change->id);
	g_free(change->label);
}

static void rejection_free(void *data)
{
	struct rejection *rejection = data;

	g_free(rejection->id);
	g_free(rejection->label);
	g_free(rejection->reason);
	g_free(rejection);
}

static struct batch *batch_new(void)
{
	struct batch batch = { g_string_new(NULL),
			       g_array_new(FALSE, FALSE, sizeof(struct change)) };

	g_array_set_clear_func(batch.changes, change_clear);
	return g_memdup2(&batch, sizeof(batch));
}

static void batch_free(struct batch *batch)
{
	g_string_free(batch->text, TRUE);
	g_array_unref(batch->changes);
	g_free(batch);
}

static void batch_append(struct batch *batch, const char *id, const char *label,
			 const json_t *document)
{
	struct change change = { g_strdup(id), g_strdup(label), batch->text->len };
	g_autoptr(json_t) body =
		document != NULL ? json_pack("{sO}", "doc", document) : json_pack("{ss}", "id", id);
	g_autoptr(GBytes) text = tg_json_dump(body);

	g_string_append(batch->text, document != NULL ? "\"add\":" : "\"delete\":");
	g_string_append_len(batch->text, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
	change.end = batch->text->len;
	g_string_append_c(batch->text, ',');
	g_array_append_val(batch->changes, change);
}

static bool batch_post(const struct batch *batch, size_t first, size_t count, struct tg_solr *solr,
		       GError **error)
{
	size_t start = g_array_index(batch->changes, struct change, first).start;
	size_t end = g_array_index(batch->changes, struct change, first + count - 1).end;
	GString *text = g_string_append_c(g_string_sized_new(end - start + 2), '{');

	g_string_append_c(g_string_append_len(text, batch->text->str + start, end - start), '}');

	g_autoptr(GBytes) body = g_string_free_to_bytes(text);
	g_autoptr(json_t) answer = tg_solr_post_json(solr, "update", body, error);

	return answer != NULL;
}

struct writer *writer_new(const struct tg_solr_settings *settings)
{
	struct writer *writer = g_new0(struct writer, 1);

	writer->solr = tg_solr_new(&settings->peer, settings->collection);
	writer->hidden = tokens_hidden();
	writer->filling = batch_new();
	writer->rejections = g_ptr_array_new_with_free_func(rejection_free);
	return writer;
}

static void writer_wait(struct writer *writer)
{
	g_clear_pointer(&writer->sender, g_thread_join);
	g_clear_pointer(&writer->sending, batch_free);
}

void writer_free(struct writer *writer)
{
	if (writer == NULL)
		return;
	writer_wait(writer);
	if (writer->failure != NULL)
		g_error_free(writer->failure);
	g_ptr_array_unref(writer->rejections);
	batch_free(writer->filling);
	tokens_unref(writer->hidden);
	tg_solr_free(writer->solr);
	g_free(writer);
}

/* The old version may carry permissions that no longer hold: hide it, or else delete it. */
static bool writer_reject(struct writer *writer, const struct change *change, const char *reason,
			  GError **error)
{
	g_autoptr(json_t) update = document_token_update(change->id, writer->hidden);
	struct batch *remedies = batch_new();

	batch_append(remedies, change->id, NULL, update);
	batch_append(remedies, change->id, NULL, NULL);

	struct rejection rejection = { g_strdup(change->id), g_strdup(change->label),
				       g_strdup(reason),
				       batch_post(remedies, 0, 1, writer->solr, NULL) };
	bool safe = rejection.stored || batch_post(remedies, 1, 1, writer->solr, error);

	g_ptr_array_add(writer->rejections, g_memdup2(&rejection, sizeof(rejection)));
	batch_free(remedies);
	return safe;
}

/* Solr stops at the first change that it rejects. Halving finds it; repeating others is safe. */
static bool writer_post(struct writer *writer, size_t first, size_t count, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (batch_post(writer->sending, first, count, writer->solr, &cause))
		return true;
	if (!tg_error_is(cause, TG_ERROR_INVALID)) {
		g_propagate_error(error, g_steal_pointer(&cause));
		return false;
	}
	if (count == 1)
		return writer_reject(writer,
				     &g_array_index(writer->sending->changes, struct change, first),
				     cause->message, error);
	return writer_post(writer, first, count / 2, error) &&
	       writer_post(writer, first + count / 2, count - count / 2, error);
}

static void *writer_send(void *data)
{
	struct writer *writer = data;
	GError *failure = NULL;

	if (writer->failure == NULL &&
	    !writer_post(writer, 0, writer->sending->changes->len, &failure))
		writer->failure = failure;
	return NULL;
}

static void writer_flush(struct writer *writer)
{
	if (writer->filling->changes->len == 0)
		return;
	writer_wait(writer);
	writer->sending = writer->filling;
	writer->filling = batch_new();
	writer->sender = g_thread_new("solr", writer_send, writer);
}

static void writer_append(struct writer *writer, const char *id, const char *label,
			  const json_t *document)
{
	writer->dirty = true;
	batch_append(writer->filling, id, label, document);
	if (writer->filling->changes->len >= BATCH_CHANGES ||
	    writer->filling->text->len >= BATCH_BYTES)
		writer_flush(writer);
}

void writer_add(struct writer *writer, const json_t *document, const char *label)
{
	writer_append(writer, json_string_value(json_object_get(document, "id")), label, document);
}

void writer_hide(struct writer *writer, const char *id)
{
	g_autoptr(json_t) update = document_token_update(id, writer->hidden);

	writer_append(writer, id, NULL, update);
}

void writer_delete(struct writer *writer, const char *id)
{
	writer_append(writer, id, NULL, NULL);
}

bool writer_is_dirty(const struct writer *writer)
{
	return writer->dirty;
}

bool writer_check(struct writer *writer, GError **error)
{
	const GError *failure = writer->failure;

	if (failure != NULL)
		g_propagate_error(error, g_error_copy(failure));
	return failure == NULL;
}

GPtrArray *writer_commit(struct writer *writer, GError **error)
{
	g_autoptr(GBytes) nothing = g_bytes_new_static("{}", 2);

	writer_flush(writer);
	writer_wait(writer);
	if (!writer_check(writer, error))
		return NULL;

	g_autoptr(json_t) answer =
		tg_solr_post_json(writer->solr, "update?commit=true", nothing, error);
	GPtrArray *rejections = writer->rejections;

	if (answer == NULL)
		return NULL;
	writer->dirty = false;
	writer->rejections = g_ptr_array_new_with_free_func(rejection_free);
	return rejections;
}
