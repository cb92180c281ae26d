#pragma once

#include <trimgate/domain.h>
#include <trimgate/ticket.h>

/* A ticket from a domain's keytab, which GSSAPI uses on this thread until it is freed. */
typedef struct tg_ticket domain_ticket;

domain_ticket *domain_ticket_get(const struct tg_domain_settings *domain, GError **error);
void domain_ticket_free(domain_ticket *ticket);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(domain_ticket, domain_ticket_free)
