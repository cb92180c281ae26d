#pragma once

#include "settings.h"
#include "turns.h"
#include "user.h"

#include <trimgate/http_server.h>

/* Asks the authority about users, and remembers its answers briefly. Thread-safe. */
struct users;

/* Exactly one of user and error is set. Both are borrowed. */
typedef void (*users_fn)(const struct user *user, const GError *error, void *data);

/* Fails if the authority refuses our key. One that does not answer is waited for. */
struct users *users_new(const struct identity_settings *settings, GError **error);
void users_free(struct users *users);

const struct identity_settings *users_settings(const struct users *users);
struct turns *users_turns(const struct users *users);

bool users_are_available(struct users *users);
void users_write_metrics(struct users *users, GString *page);

/*
 * query names the user as /UserACLs takes it. Calls done at once for a remembered answer, and
 * otherwise later on the request's thread.
 */
void users_find(struct users *users, const char *query, struct tg_request *request, users_fn done,
		void *data);
