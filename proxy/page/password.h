#pragma once

#include <trimgate/http_server.h>

typedef void (*password_fn)(struct tg_request *request, const char *user, void *data);

/*
 * Has the authority check the username and password in a request's form. Calls accepted later if
 * they are right, and otherwise answers the request.
 */
void password_check(const struct tg_peer *authority, struct tg_request *request,
		    password_fn accepted, void *data);
