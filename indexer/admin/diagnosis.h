#pragma once

#include "call.h"

/* Handlers that answer an admin's questions about the setup and about users. */

json_t *admin_check(const struct admin_call *call, GError **error);
json_t *admin_explain(const struct admin_call *call, GError **error);
json_t *admin_user(const struct admin_call *call, GError **error);
json_t *admin_exposure(const struct admin_call *call, GError **error);
