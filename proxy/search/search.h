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

/* Asks Solr once. Fails with the reason if /select or a handler in the settings is not served. */
bool searches_check_handlers(const struct proxy_settings *settings, GError **error);

/* Answers the request, now or later. */
void searches_serve(struct searches *searches, struct tg_request *request);
