#pragma once

#include "settings.h"

#include <trimgate/json.h>

/* Verifies signed JSON Web Tokens (RFC 7519, RFC 8725). It does no I/O. */

/* An issuer's signing keys. Shared, counted and immutable. */
struct jwt_keys;

/* Keeps the usable keys of a JWKS document, and fails if there is none. */
struct jwt_keys *jwt_keys_parse(const json_t *document, GError **error);
void jwt_keys_unref(struct jwt_keys *keys);
typedef struct jwt_keys jwt_keys;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jwt_keys, jwt_keys_unref)

/* A setting's check. */
bool jwt_check_algorithm(const char *name, GError **error);

/*
 * Returns the user that a valid token names. now is in seconds since 1970. A signature that none
 * of the keys made is TG_ERROR_NOT_FOUND, since newer keys may help.
 */
char *jwt_verify(const char *token, const struct jwt_keys *keys,
		 const struct oidc_settings *settings, int64_t now, GError **error);
