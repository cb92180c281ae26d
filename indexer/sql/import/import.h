#pragma once

#include "crawl/pass.h"

#define COMMAND_FULL "full-import"
#define COMMAND_DELTA "delta-import"

/*
 * The scan of an SQL source. PASS_FULL is a full import that cleans, and PASS_SWEEP is a delta.
 * pass->request may hold "parameters", a row for ${dih.request}, and "entities", the names of the
 * only roots to import. With the command full-import, a sweep is a full import that cleans nothing.
 */
bool import_scan(struct pass *pass, GError **error);

/* Whether a request leaves this root entity in. */
bool import_includes(const json_t *request, const char *root);
