#include "walk.h"

#include "extract/extractor.h"
#include "smb/location.h"
#include "solr/document.h"

#include <inttypes.h>
#include <string.h>

enum {
	FRESH_LISTING = 5 * G_TIME_SPAN_SECOND
};

#define OFFLINE_PROBLEM "it is an offline stub, and reading it would recall it"

static char *stamp_of(const struct walk *walk, const struct job *job, const char *identity)
{
	return g_strdup_printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %x %x%s", job->size,
			       job->modified, job->inode, job->flags, walk->salt, identity);
}

static const char *identity_of(const struct record *record)
{
	return record->stamp != NULL ? strchrnul(record->stamp, '\t') : "";
}

bool visit_file_is_current(const struct walk *walk, const struct job *job,
			   const struct record *record)
{
	g_autofree char *stamp = stamp_of(walk, job, identity_of(record));

	return ledger_is_current(walk->pass->ledger, record, stamp);
}

static bool is_oversized(const struct walk *walk, const struct job *job)
{
	return job->size > walk->pass->settings->extract.max_file_size;
}

static bool has_text_to_read(const struct walk *walk, const struct job *job)
{
	return !walk->pass->dry_run && !(job->flags & ENTRY_OFFLINE) && !is_oversized(walk, job);
}

static bool was_listed_long_ago(const struct job *job)
{
	return g_get_real_time() - job->listed > FRESH_LISTING;
}

bool visit_file_prepare(struct walk *walk, struct errand *errand)
{
	const struct job *job = &errand->job;
	const struct folder *parent = walk_parent(walk, job->key);
	g_auto(record) record = { 0 };

	if (parent == NULL || !walk_find(walk, job->key, &record) || record.is_folder)
		return false;
	errand->place = (struct place){ g_strdup(parent->volume),
					path_join(parent->path, key_name(job->key)) };
	if (has_text_to_read(walk, job) && !visit_file_is_current(walk, job, &record))
		errand->wants = WANT_TEXT;
	else if (walk->rechecks && was_listed_long_ago(job))
		errand->wants = WANT_STAT;
	return true;
}

static json_t *fields_of(const struct walk *walk, const struct job *job)
{
	const struct source_settings *source = walk->pass->source;
	const char *name = key_name(job->key), *dot = strrchr(name, '.');
	g_autofree char *above = key_folder(job->key);
	g_autofree char *url = walk->tree->url_of_key(walk->tree->self, job->key);
	g_autofree char *path = source->kind->path_of_key(source, job->key);
	g_autofree char *folder = source->kind->path_of_key(source, above);
	g_autofree char *extension =
		dot != NULL && dot != name ? g_utf8_strdown(dot + 1, -1) : NULL;

	return json_pack("{ss ss ss ss ss* sI so*}", "url", url, "path", path, "folder", folder,
			 "name", name, "extension", extension, "size", (json_int_t)job->size,
			 "modified", document_time(job->modified));
}

static struct extraction extraction_of(const struct walk *walk, const struct job *job,
				       GVariant *text)
{
	struct extraction found = { 0 };

	if (text != NULL)
		g_variant_get(text, EXTRACTION_BODY, &found.content_type, &found.title,
			      &found.author, &found.text, &found.problem, &found.recipe);
	else if (job->flags & ENTRY_OFFLINE)
		found.problem = g_strdup(OFFLINE_PROBLEM);
	else if (is_oversized(walk, job))
		found = extraction_of_oversized(&walk->pass->settings->extract);
	return found;
}

static void set_text(json_t *fields, const char *name, const char *text)
{
	if (text != NULL)
		json_object_set_new(fields, name, json_string_nocheck(text));
}

static void put_file(struct walk *walk, const struct job *job, struct record *record,
		     const struct tokens *tokens, GVariant *text, const char *identity)
{
	g_autoptr(json_t) fields = fields_of(walk, job);

	if (text != NULL && g_variant_is_of_type(text, G_VARIANT_TYPE(OBSTACLE_BODY))) {
		ledger_defer(walk->pass->ledger, job->key, record, tokens, fields,
			     g_variant_get_string(text, NULL));
		return;
	}
	struct extraction found = extraction_of(walk, job, text);
	g_autofree char *stamp = stamp_of(walk, job, identity);

	set_text(fields, "content_type", found.content_type);
	set_text(fields, "title", found.title);
	set_text(fields, "author", found.author);
	set_text(fields, "content", found.text);
	ledger_put(walk->pass->ledger, job->key, record, tokens,
		   &(struct content){ fields, stamp, found.recipe, found.problem });
	extraction_clear(&found);
}

static void do_again(struct walk *walk, const struct job *job)
{
	queue_add(walk->state, job);
	walk->pass->progress.examined--;
}

/*
 * The text may have changed since it was listed, and the old text must not get the new tokens.
 * Checking costs a call to the server, so it begins only once permissions are seen to change.
 */
static void keep_file(struct walk *walk, const struct errand *errand, struct record *record,
		      const struct tokens *tokens, const struct entry *now)
{
	struct job job = errand->job;

	if (now->size >= 0 && (now->size != job.size || now->modified != job.modified)) {
		job.size = now->size;
		job.modified = now->modified;
		do_again(walk, &job);
	} else if (!(errand->wants & WANT_STAT) && !record_has_tokens(record, tokens) &&
		   was_listed_long_ago(&job)) {
		walk->rechecks = true;
		do_again(walk, &job);
	} else {
		ledger_keep(walk->pass->ledger, job.key, record, tokens);
	}
}

void visit_file(struct walk *walk, const struct errand *errand, GVariant *body)
{
	const struct job *job = &errand->job;
	const struct folder *parent = walk_parent(walk, job->key);
	g_auto(record) record = { 0 };
	g_autoptr(GVariant) text = NULL;
	g_autoptr(GError) cause = NULL;
	const char *descriptor;
	int64_t latency;
	struct entry now;

	g_variant_get(body, "(&sxxxmv)", &descriptor, &latency, &now.size, &now.modified, &text);
	pool_note_latency(walk->pool, latency);
	if (parent == NULL || !walk_find(walk, job->key, &record) || record.is_folder)
		return;

	g_autoptr(tokens) compiled = walk->tree->tokens(walk->tree->self, errand->place.volume,
							parent->guard, descriptor, &cause);
	const char *identity = walk->tree->identity ? walk->tree->identity(descriptor) : "";

	/* Another file may have the same size and time, and its readers must not get this text. */
	if (record.stamp != NULL && !g_str_equal(identity, identity_of(&record))) {
		g_clear_pointer(&record.stamp, g_free);
		items_save(walk->state, &record, 0);
	}
	if (compiled == NULL)
		walk_fail_gates(walk, errand, cause);
	else if (text == NULL && visit_file_is_current(walk, job, &record))
		keep_file(walk, errand, &record, compiled, &now);
	else if (text != NULL || !has_text_to_read(walk, job))
		put_file(walk, job, &record, compiled, text, identity);
	else /* Its document was lost while the worker had the job. */
		do_again(walk, job);
}
