#pragma once

#include "password/passwords.h"

/* Starts to answer POST /password. On failure the request is left unanswered. */
bool password_serve(struct tg_request *request, struct passwords *passwords, GError **error);
