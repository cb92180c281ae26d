#pragma once

#include <trimgate/http_server.h>

/* The named keys that a listener accepts. Thread-safe. */
struct keyring;

/* It starts empty. settings must outlive the result. */
struct keyring *keyring_new(const struct tg_listener_settings *settings);
void keyring_free(struct keyring *keyring);

/* Replaces all keys with those now in the files, or changes nothing. */
bool keyring_load(struct keyring *keyring, GError **error);

/* Sets the caller's kind and via, if the request bears one of the keys. */
bool keyring_find(struct keyring *keyring, const struct tg_request *request,
		  struct tg_caller *caller_out);
