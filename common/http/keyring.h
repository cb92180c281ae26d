#pragma once

#include <trimgate/http_server.h>

#include <sys/socket.h>

/* Decides which callers a listener admits. */
struct keyring;

/* settings must outlive the result. */
struct keyring *keyring_load(const struct tg_listener_settings *settings, GError **error);
void keyring_free(struct keyring *keyring);

/* authorization is the header's value, or NULL. */
bool keyring_admits(const struct keyring *keyring, const char *authorization,
		    const struct sockaddr *caller);
