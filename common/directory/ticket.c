#include "ticket.h"

#include <gssapi/gssapi_krb5.h>
#include <string.h>

/* svc, LAB\svc and svc@lab.test are all svc@LAB.TEST. */
static char *principal_name(const struct tg_domain_settings *domain)
{
	const char *backslash = strchr(domain->user, '\\');
	g_auto(GStrv) parts = g_strsplit(backslash ? backslash + 1 : domain->user, "@", 2);
	g_autofree char *realm =
		g_ascii_strup(parts[0] && parts[1] ? parts[1] : domain->dns_name, -1);

	return g_strconcat(parts[0] ?: "", "@", realm, NULL);
}

static void use_cache(const char *name)
{
	OM_uint32 minor;

	gss_krb5_ccache_name(&minor, name, NULL);
}

domain_ticket *domain_ticket_get(const struct tg_domain_settings *domain, GError **error)
{
	g_autofree char *name = principal_name(domain);
	struct tg_ticket *ticket = tg_ticket_new(name, domain->keytab, NULL, error);

	if (ticket != NULL)
		use_cache(tg_ticket_cache(ticket));
	return ticket;
}

void domain_ticket_free(domain_ticket *ticket)
{
	use_cache(NULL);
	tg_ticket_free(ticket);
}
