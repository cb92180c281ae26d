#pragma once

#include "connection.h"

/* See tg_domain_search() and tg_domain_read_changes(). */
GPtrArray *search_entries(struct connection *connection, const struct tg_search *search,
			  GError **error);
bool search_changes(struct connection *connection, struct tg_changes *changes, GError **error);
