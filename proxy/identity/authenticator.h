#pragma once

#include "settings.h"

#include <trimgate/http_server.h>

/* One request whose credentials are being verified. */
struct attempt;

/* A way for users to prove who they are without a key. All its functions are thread-safe. */
struct authenticator {
	const char *name;      /* in the audit log */
	const char *challenge; /* for WWW-Authenticate; may be NULL */
	bool (*is_configured)(const struct identity_settings *settings);
	void *(*open)(const struct identity_settings *settings, GError **error);
	void (*close)(void *state);
	/* Returns the request's credentials of this kind, or NULL. */
	const char *(*find)(const struct tg_request *request);
	/* Calls attempt_conclude(), now or later on the same thread. */
	void (*verify)(void *state, const char *credentials, struct attempt *attempt);
};

extern const struct authenticator kerberos_authenticator, oidc_authenticator;

struct tg_request *attempt_request(const struct attempt *attempt);

/*
 * Admits the request for user, or refuses it if that is NULL: as an outage for
 * TG_ERROR_UNAVAILABLE, and otherwise with 401. Frees the attempt.
 */
void attempt_conclude(struct attempt *attempt, const char *user, const GError *error);
