#pragma once

#include <trimgate/secret.h>

#include <stdint.h>

/* A session cookie's value: SIGNATURE.EXPIRY.USER. Times are Unix seconds. It does no I/O. */

char *cookie_sign(const tg_secret *key, const char *user, int64_t expiry);

/* Returns the user, or NULL if this key did not sign the value or it has expired. */
char *cookie_verify(const tg_secret *key, const char *value, int64_t now);
