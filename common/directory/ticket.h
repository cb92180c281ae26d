#pragma once

#include <trimgate/domain.h>

/* A Kerberos ticket from a domain's keytab, which GSSAPI uses on this thread until it is freed. */
struct domain_ticket;

/* A key that the KDC refuses is TG_ERROR_DENIED. */
struct domain_ticket *domain_ticket_get(const struct tg_domain_settings *domain, GError **error);
void domain_ticket_free(struct domain_ticket *ticket);
typedef struct domain_ticket domain_ticket;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(domain_ticket, domain_ticket_free)
