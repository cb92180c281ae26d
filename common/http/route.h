#pragma once

#include <trimgate/peer.h>
#include <trimgate/secret.h>

/* Which of a peer's servers calls go to, and with what credentials. Thread-safe. */

size_t route_count(const struct tg_peer *peer);
size_t route_current(const struct tg_peer *peer);
const char *route_url(const struct tg_peer *peer, size_t server);

/* Moves later calls away from a server that has failed, and returns the next one. */
size_t route_leave(const struct tg_peer *peer, size_t server, const char *cause);

/* Returns the Authorization header's line, or NULL. */
tg_secret *route_authorization(const struct tg_peer *peer);

/* Reads the secret again. Returns whether the line now differs from the one that was refused. */
bool route_renew(const struct tg_peer *peer, const char *refused);
