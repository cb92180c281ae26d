#pragma once

#include "call.h"

/* Handlers that show and steer sources. */

json_t *admin_status(const struct admin_call *call, GError **error);
json_t *admin_source(const struct admin_call *call, GError **error);
json_t *admin_problems(const struct admin_call *call, GError **error);
json_t *admin_reasons(const struct admin_call *call, GError **error);
json_t *admin_start(const struct admin_call *call, GError **error);
json_t *admin_pause(const struct admin_call *call, GError **error);
json_t *admin_resume(const struct admin_call *call, GError **error);
json_t *admin_reindex(const struct admin_call *call, GError **error);
json_t *admin_confirm(const struct admin_call *call, GError **error);

/* What admin_status() answers, for one source. */
json_t *admin_report(const struct crew *crew, const struct source_settings *source, GError **error);
