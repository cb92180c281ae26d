#pragma once

#include <trimgate/http_server.h>

/* The audit log: a line of JSON for each request. Thread-safe. */
struct audit;

/* With a path of NULL it records nothing. path must outlive the result. */
struct audit *audit_open(const char *path, GError **error);
void audit_close(struct audit *audit);

/* Opens the path again, after the file was rotated. */
bool audit_reopen(struct audit *audit, GError **error);

void audit_record(struct audit *audit, const struct tg_request *request,
		  const struct tg_outcome *outcome);

void audit_write_metrics(const struct audit *audit, GString *page);
