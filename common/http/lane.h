#pragma once

#include "server.h"

/* One thread with its loop, its share of the clients and its connections to other servers. */
struct lane;

/* Takes over the listening socket. */
struct lane *lane_start(struct tg_server *server, struct tally *tally, int socket);

/* Stops accepting, without waiting. */
void lane_drain(struct lane *lane);

/* Waits until a draining lane has answered its requests. */
void lane_free(struct lane *lane);
