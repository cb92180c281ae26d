#pragma once

#include "users.h"

#include <trimgate/http_server.h>

/*
 * Works out which user a request is for and what they hold, removes the parameters that name
 * them, and waits for the user's turn. Call it once for a request. It calls done exactly once, now
 * or later on the same thread.
 */
void caller_identify(struct users *users, struct tg_request *request, tg_form *params,
		     users_fn done, void *data);
