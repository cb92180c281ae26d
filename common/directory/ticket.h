#pragma once

#include <trimgate/domain.h>

/* A Kerberos ticket from a domain's keytab, which GSSAPI uses on this thread until it is freed. */
struct ticket;

/* A key that the KDC refuses is TG_ERROR_DENIED. */
struct ticket *ticket_get(const struct tg_domain_settings *domain, GError **error);
void ticket_free(struct ticket *ticket);
typedef struct ticket ticket;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ticket, ticket_free)
