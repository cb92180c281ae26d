#pragma once

#include "connection.h"

/* Logged-in connections to the one controller of a domain that is in use. Thread-safe. */
struct pool;

struct pool *pool_new(const struct tg_domain_settings *settings);
void pool_free(struct pool *pool);

/* The index of the controller in use. */
unsigned pool_controller(struct pool *pool);

/* Returns an idle connection or a new one, trying each controller in turn. */
struct connection *pool_take(struct pool *pool, GError **error);

/* Takes the connection back, with the error that it met if it is no longer usable. */
void pool_return(struct pool *pool, struct connection *connection, const GError *failure);
