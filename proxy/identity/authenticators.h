#pragma once

#include "settings.h"

#include <trimgate/http_server.h>

/* The configured ways to sign in without a key. Thread-safe. */
struct authenticators;

struct authenticators *authenticators_open(const struct identity_settings *settings,
					   GError **error);
void authenticators_close(struct authenticators *authenticators);

/* These two are what struct tg_service asks for. */
const char *const *authenticators_challenges(const struct authenticators *authenticators);
bool authenticators_try(const struct authenticators *authenticators, struct tg_request *request);
