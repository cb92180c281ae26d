#pragma once

#include "connection.h"

/* One domain, reached through a pool of connections. Thread-safe. */
struct domain;

/* Fails if the domain refuses our settings. One that does not answer is waited for. */
struct domain *domain_open(const struct domain_settings *settings, GError **error);
void domain_close(struct domain *domain);

const struct domain_settings *domain_settings(const struct domain *domain);
bool domain_is_healthy(struct domain *domain);

GPtrArray *domain_search(struct domain *domain, const struct search *search, GError **error);
