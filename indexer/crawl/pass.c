#include "pass.h"

#include "access/access.h"
#include "reader.h"
#include "solr/document.h"
#include "solr/writer.h"

#include <trimgate/error.h>
#include <trimgate/log.h>

#include <poll.h>
#include <string.h>

struct job {
	enum reader_task task;
	char *path;
	char *guard; /* a GRefString; that of the folder above */
	uint64_t size;
	int64_t modified;
};

struct worker {
	struct child *child;
	struct job *job; /* NULL while idle */
};

struct pass {
	const struct source_settings *source;
	struct location *root;
	struct access *access;
	struct writer *writer;
	struct worker *workers;
	GQueue jobs; /* depth first, which keeps it short */
	size_t indexed, failed;
};

static void job_free(void *data)
{
	struct job *job = data;

	if (job == NULL)
		return;
	g_ref_string_release(job->guard);
	g_free(job->path);
	g_free(job);
}

static void pass_push(struct pass *pass, struct job job)
{
	g_ref_string_acquire(job.guard);
	g_queue_push_head(&pass->jobs, g_memdup2(&job, sizeof(job)));
}

/* Walks down from the share's root, since the folders above the source guard it too. */
static void pass_descend(struct pass *pass, const char *from, char *guard)
{
	const char *goal = pass->root->path;
	size_t length = from == NULL ? 0 : strlen(from) + 1 + strcspn(goal + strlen(from) + 1, "/");

	pass_push(pass, (struct job){ goal[length] == '\0' ? READER_LIST : READER_ENTER,
				      g_strndup(goal, length), guard });
}

static void pass_report(struct pass *pass, const char *path, const char *reason)
{
	g_autofree char *unc = location_unc(pass->root, path);

	tg_log(TG_LOG_WARNING, "%s stays hidden: %s", unc, reason);
}

static bool pass_take_folder(struct pass *pass, const struct job *job, const char *descriptor,
			     GVariantIter *entries, GError **error)
{
	g_autofree char *text = access_enter(pass->access, job->guard, descriptor, error);
	g_autoptr(GRefString) guard = text != NULL ? g_ref_string_new(text) : NULL;
	struct job next = { .guard = guard };
	gboolean is_folder, is_link;
	const char *name;

	if (guard == NULL)
		return false;
	if (job->task == READER_ENTER)
		pass_descend(pass, job->path, guard);
	while (g_variant_iter_next(entries, "(&sbbtx)", &name, &is_folder, &is_link, &next.size,
				   &next.modified)) {
		next.task = is_folder ? READER_LIST : READER_READ;
		next.path = path_join(job->path, name);
		if (is_folder && is_link) {
			pass_report(pass, next.path,
				    "it is a link, which may lead to another share");
			g_free(next.path);
		} else {
			pass_push(pass, next);
		}
	}
	return true;
}

static bool pass_take_file(struct pass *pass, const struct job *job, const char *descriptor,
			   const char *text, GError **error)
{
	g_autoptr(tokens) compiled = access_tokens(pass->access, job->guard, descriptor, error);

	if (compiled == NULL)
		return false;

	struct file file = { pass->source->name, pass->root,	job->path,
			     job->size,		 job->modified, text };
	g_autoptr(json_t) document = document_new(&file, compiled);

	writer_add(pass->writer, document);
	pass->indexed++;
	return true;
}

static bool pass_take_answer(struct pass *pass, struct worker *worker, GError **error)
{
	g_autoptr(GVariant) answer = child_receive(worker->child, READER_ANSWER_TYPE, error);
	g_autoptr(GVariantIter) entries = NULL;
	const char *descriptor, *text;

	if (answer == NULL)
		return false;
	g_variant_get(answer, "(&sm&sa(sbbtx))", &descriptor, &text, &entries);
	if (worker->job->task == READER_READ)
		return pass_take_file(pass, worker->job, descriptor, text, error);
	return pass_take_folder(pass, worker->job, descriptor, entries, error);
}

/* What the server refuses is left out of the index. A lost server ends the pass. */
static bool pass_finish_job(struct pass *pass, struct worker *worker, GError **error)
{
	g_autoptr(GError) cause = NULL;
	bool fatal = !pass_take_answer(pass, worker, &cause) &&
		     (child_is_broken(worker->child) || tg_error_is(cause, TG_ERROR_UNAVAILABLE) ||
		      strlen(worker->job->path) <= strlen(pass->root->path));

	if (fatal) {
		g_autofree char *unc = location_unc(pass->root, worker->job->path);

		g_propagate_prefixed_error(error, g_steal_pointer(&cause), "%s: ", unc);
	} else if (cause != NULL) {
		pass_report(pass, worker->job->path, cause->message);
		pass->failed++;
	}
	g_clear_pointer(&worker->job, job_free);
	return !fatal;
}

static bool pass_walk(struct pass *pass, GError **error)
{
	size_t count = pass->source->workers;
	g_autofree struct pollfd *watched = g_new(struct pollfd, count);

	for (size_t busy = 1; busy > 0 || pass->jobs.length > 0;) {
		busy = 0;
		for (size_t i = 0; i < count; i++) {
			struct worker *worker = &pass->workers[i];
			struct job *job = worker->job ? NULL : g_queue_pop_head(&pass->jobs);

			worker->job = worker->job ?: job;
			if (job != NULL && !child_send(worker->child,
						       g_variant_new(READER_JOB_TYPE, job->task,
								     job->path, job->size),
						       error))
				return false;
			busy += worker->job != NULL;
			watched[i] = (struct pollfd){ worker->job ? child_fd(worker->child) : -1,
						      POLLIN };
		}
		poll(watched, count, busy > 0 ? -1 : 0);
		for (size_t i = 0; i < count; i++)
			if (watched[i].revents != 0 &&
			    !pass_finish_job(pass, &pass->workers[i], error))
				return false;
		if (!writer_check(pass->writer, error))
			return false;
	}
	return true;
}

/* One after another, so that a wrong password is tried once and locks no account. */
static bool pass_start_workers(struct pass *pass, GError **error)
{
	const struct smb_settings *smb = &pass->source->smb;

	for (int64_t i = 0; i < pass->source->workers; i++) {
		struct child *reader = child_start(&reader_role, 2 * smb->timeout, error);

		pass->workers[i].child = reader;
		if (reader == NULL || !child_send(reader, smb_settings_pack(smb), error))
			return false;

		g_autoptr(GVariant) ready = child_receive(reader, "()", error);

		if (ready == NULL)
			return false;
	}
	return true;
}

static void pass_clear(struct pass *pass)
{
	for (int64_t i = 0; i < pass->source->workers; i++) {
		child_stop(pass->workers[i].child);
		job_free(pass->workers[i].job);
	}
	g_free(pass->workers);
	g_queue_clear_full(&pass->jobs, job_free);
	writer_free(pass->writer);
	access_close(pass->access);
	location_free(pass->root);
}

bool pass_run(const struct indexer_settings *settings, const struct source_settings *source,
	      GError **error)
{
	g_autoptr(GRefString) unguarded = g_ref_string_new("");
	struct pass pass = {
		.source = source,
		.root = location_parse(source->smb.url, NULL),
		.workers = g_new0(struct worker, source->workers),
	};

	pass_descend(&pass, NULL, unguarded);

	bool done = pass_start_workers(&pass, error) &&
		    (pass.access = access_open(&source->smb, &source->access, NULL, error)) &&
		    (pass.writer = writer_new(&settings->solr, source->name, error)) &&
		    pass_walk(&pass, error) && writer_finish(pass.writer, error);

	if (done)
		tg_log(TG_LOG_INFO, "source %s: indexed %zu files", source->name, pass.indexed);
	if (done && pass.failed > 0)
		done = tg_fail(error, TG_ERROR_FAILED, "%zu files or folders could not be read",
			       pass.failed);
	pass_clear(&pass);
	return done;
}
