#pragma once

#include "authority.h"

/* Starts to answer GET /UserACLs. On failure the request is left unanswered. */
bool user_acls_serve(struct tg_request *request, struct authority *authority, GError **error);
