#pragma once

#include "patience.h"

#include <trimgate/domain.h>

enum connection_state {
	CONNECTION_USABLE,
	CONNECTION_LOST,   /* closed by the other side, as idle ones are */
	CONNECTION_SILENT, /* its controller did not answer in time, or says that it cannot */
};

/* One LDAP connection to one controller, for one thread at a time. */
struct connection {
	const struct tg_domain_settings *domain;
	const char *url;
	LDAP *ldap;
	struct patience patience;
	enum connection_state state;
	bool guessed_wrong; /* its login counted towards a lockout */
	int64_t last_used;  /* monotonic */
};

bool connection_check_url(const char *url, GError **error);

struct connection *connection_new(const struct tg_domain_settings *domain, const char *url);
void connection_free(struct connection *connection);
typedef struct connection connection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(connection, connection_free)

/* These connect and bind: as the domain's configured user, or as anyone. See struct tg_domain. */
bool connection_log_in(struct connection *connection, GError **error);
bool connection_log_in_as(struct connection *connection, const char *user, const char *password,
			  GError **error);

/* Reports libldap's result, and records what it means for the connection. Returns false. */
bool connection_fail(struct connection *connection, int result, GError **error);

static inline struct timeval timeval_of(int64_t microseconds)
{
	return (struct timeval){ microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC };
}
