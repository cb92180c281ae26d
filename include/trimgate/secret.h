#pragma once

#include <glib.h>
#include <stdbool.h>

/* A password or key. Declare it with g_autoptr(tg_secret) to have it wiped. */
typedef char tg_secret;

/* Returns the file's one line, without its line end. An empty file is an error. */
tg_secret *tg_secret_read(const char *path, GError **error);
void tg_secret_free(tg_secret *secret);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_secret, tg_secret_free)

/* Compares in a time that depends on the length of the guess alone. */
bool tg_secret_matches(const tg_secret *secret, const char *guess);
