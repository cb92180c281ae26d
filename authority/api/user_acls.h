#pragma once

#include "lookup/lookups.h"

/* Starts to answer GET /UserACLs. On failure the request is left unanswered. */
bool user_acls_serve(struct tg_request *request, struct lookups *lookups, GError **error);
