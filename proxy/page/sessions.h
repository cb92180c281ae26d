#pragma once

#include "../settings.h"

/* Browsers that have signed in. All that is known of one is in its cookie. Thread-safe. */
struct sessions;

struct sessions *sessions_open(const struct proxy_settings *settings, GError **error);
void sessions_close(struct sessions *sessions);

/* Reads the key again. If it has changed, everyone is signed out. */
bool sessions_reload(struct sessions *sessions, GError **error);

/* Both add a header to the coming answer. */
void sessions_begin(struct sessions *sessions, struct tg_request *request, const char *user);
void sessions_end(const struct sessions *sessions, struct tg_request *request);

/* Admits a request of our own page that has a valid cookie. Leaves any other alone. */
bool sessions_admit(struct sessions *sessions, struct tg_request *request);
