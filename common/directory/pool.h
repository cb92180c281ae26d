#pragma once

#include "connection.h"

/* Logged-in connections to the one controller of a domain that is in use. Thread-safe. */
struct connection_pool;

struct connection_pool *connection_pool_new(const struct tg_domain_settings *settings);
void connection_pool_free(struct connection_pool *pool);

/* The index of the controller in use. */
unsigned connection_pool_controller(struct connection_pool *pool);

/* Returns an idle connection or a new one, trying each controller in turn. */
struct connection *connection_pool_take(struct connection_pool *pool, GError **error);

/* Takes the connection back, with the error that it met if it is no longer usable. */
void connection_pool_return(struct connection_pool *pool, struct connection *connection,
			    const GError *failure);
