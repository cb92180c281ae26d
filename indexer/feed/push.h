#pragma once

#include "admin/call.h"

/* Handlers that take a feed as their body. They answer once its records are safe on disk. */

json_t *push_update(const struct admin_call *call, GError **error);
json_t *push_replace(const struct admin_call *call, GError **error);
json_t *push_delete(const struct admin_call *call, GError **error);
