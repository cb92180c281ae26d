#include "audit.h"

#include <trimgate/error.h>
#include <trimgate/json.h>
#include <trimgate/log.h>
#include <trimgate/metrics.h>

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	MAX_PATH_SHOWN = 1024
};

struct audit {
	const char *path;
	int fd; /* keeps its number when the file is opened again */
	atomic_bool failing;
	atomic_uint_fast64_t lost;
};

static int open_for_appending(const char *path, GError **error)
{
	int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640);

	if (fd < 0)
		tg_fail(error, TG_ERROR_CONFIG, "cannot write to audit_log %s: %s", path,
			g_strerror(errno));
	return fd;
}

struct audit *audit_open(const char *path, GError **error)
{
	struct audit audit = { path, path != NULL ? open_for_appending(path, error) : -1 };

	return path == NULL || audit.fd >= 0 ? g_memdup2(&audit, sizeof(audit)) : NULL;
}

void audit_close(struct audit *audit)
{
	if (audit != NULL && audit->path != NULL)
		close(audit->fd);
	g_free(audit);
}

bool audit_reopen(struct audit *audit, GError **error)
{
	if (audit->path == NULL)
		return true;

	int fd = open_for_appending(audit->path, error);

	if (fd < 0)
		return false;
	dup3(fd, audit->fd, O_CLOEXEC);
	close(fd);
	return true;
}

static const char *outcome_word(const struct tg_outcome *outcome)
{
	if (outcome->status >= 500)
		return "failed";
	if (outcome->status >= 400)
		return "refused";
	return outcome->delivered ? "answered" : "interrupted";
}

static json_t *describe(const struct tg_request *request, const struct tg_outcome *outcome)
{
	static const char *const kinds[] = {
		[TG_CALLER_ANONYMOUS] = "anonymous",
		[TG_CALLER_KEY] = "frontend",
		[TG_CALLER_GATEWAY] = "gateway",
		[TG_CALLER_USER] = "user",
	};
	const struct tg_caller *caller = tg_request_caller(request);
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *time = g_date_time_format(now, "%FT%T.%fZ");
	g_autofree char *client = tg_request_client(request);
	g_autofree char *path = g_strndup(tg_request_path(request), MAX_PATH_SHOWN);

	return json_pack("{ss so? ss ss? ss so so si ss sI}", "time", time, "user",
			 caller->user ? tg_json_text(caller->user) : NULL, "caller",
			 kinds[caller->kind], "via", caller->via, "client", client, "method",
			 tg_json_text(tg_request_method(request)), "path", tg_json_text(path),
			 "status", outcome->status, "outcome", outcome_word(outcome), "ms",
			 (json_int_t)(outcome->duration / G_TIME_SPAN_MILLISECOND));
}

void audit_record(struct audit *audit, const struct tg_request *request,
		  const struct tg_outcome *outcome)
{
	if (audit->path == NULL)
		return;

	g_autoptr(json_t) record = describe(request, outcome);
	/* Escaped to ASCII, because some readers break lines at U+2028. */
	g_autofree char *text = json_dumps(record, JSON_COMPACT | JSON_ENSURE_ASCII);
	g_autoptr(GString) line = g_string_append_c(g_string_new(text), '\n');
	/* One appending write, so that the lines of several threads stay whole. */
	ssize_t written = write(audit->fd, line->str, line->len);
	bool lost = written != (ssize_t)line->len;

	if (lost)
		audit->lost++;
	if (atomic_exchange(&audit->failing, lost) != lost && lost)
		tg_log(TG_LOG_ERROR, "audit_log %s is losing records: %s", audit->path,
		       g_strerror(written < 0 ? errno : ENOSPC));
}

void audit_write_metrics(const struct audit *audit, GString *page)
{
	tg_metric_write(page, "audit_lost_total", TG_METRIC_COUNTER,
			"Records that could not be written to the audit log.", audit->lost);
}
