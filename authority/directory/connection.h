#pragma once

#include "settings.h"

/* One bound LDAP connection, for one thread at a time. The only module that calls libldap. */
struct connection;

/* One search result. */
struct entry;

bool connection_check_url(const char *url, GError **error);

/* A refused login is TG_ERROR_DENIED, and a certificate that is not trusted TG_ERROR_FAILED. */
struct connection *connection_open(const struct domain_settings *domain, GError **error);
void connection_close(struct connection *connection);

struct search {
	const char *base; /* NULL for the domain's root */
	bool subtree;
	const char *filter;
	const char *const *attributes;
};

/* Returns every struct entry that matches, or fails: a result is never partial. */
GPtrArray *connection_search(struct connection *connection, const struct search *search,
			     GError **error);

/* Appends (ATTRIBUTE=VALUE), with any bytes escaped. */
void filter_append_equals(GString *filter, const char *attribute, const void *value, size_t length);

const char *entry_dn(const struct entry *entry);

/* Returns the GBytes values, or NULL if the attribute is absent. */
const GPtrArray *entry_values(const struct entry *entry, const char *attribute);

/* Returns the first value, or NULL. */
const char *entry_text(const struct entry *entry, const char *attribute);
