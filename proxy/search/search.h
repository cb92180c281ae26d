#pragma once

#include "../settings.h"
#include "identity/users.h"

/* Serves everything below /solr/. Thread-safe. */
struct searches;

struct searches *searches_new(const struct proxy_settings *settings, struct users *users,
			      GError **error);
void searches_free(struct searches *searches);

bool searches_are_available(struct searches *searches);
void searches_write_metrics(struct searches *searches, GString *page);

/* Answers the request, now or later. */
void searches_serve(struct searches *searches, struct tg_request *request);
