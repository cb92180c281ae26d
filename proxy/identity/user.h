#pragma once

#include <trimgate/principal.h>

/* What the authority said of one user. Shared, counted and immutable. */
struct user {
	struct tg_holdings *holdings;
	char *fingerprint; /* equal for equal holdings */
};

/*
 * Reads an answer in ManifoldCF's text format. An unknown or disabled user is TG_ERROR_DENIED.
 * An unreachable directory, and any line that is not understood, is TG_ERROR_UNAVAILABLE.
 */
struct user *user_parse(const char *text, GError **error);
void user_unref(struct user *user);
typedef struct user user;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(user, user_unref)
