#include "ticket.h"

#include <trimgate/error.h>

#include <errno.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>
#include <string.h>

struct domain_ticket {
	krb5_context context;
	krb5_principal principal;
	krb5_keytab keytab;
	krb5_get_init_creds_opt *options;
	krb5_ccache cache;
};

/* svc, LAB\svc and svc@lab.test are all svc@LAB.TEST. */
static char *principal_name(const struct tg_domain_settings *domain)
{
	const char *backslash = strchr(domain->user, '\\');
	g_auto(GStrv) parts = g_strsplit(backslash ? backslash + 1 : domain->user, "@", 2);
	g_autofree char *realm =
		g_ascii_strup(parts[0] && parts[1] ? parts[1] : domain->dns_name, -1);

	return g_strconcat(parts[0] ?: "", "@", realm, NULL);
}

static krb5_error_code ticket_request(struct domain_ticket *ticket, const char *name,
				      const char *keytab)
{
	krb5_context context = ticket->context;
	krb5_creds credentials = { 0 };
	krb5_error_code code =
		krb5_parse_name(context, name, &ticket->principal)
			?: krb5_kt_resolve(context, keytab, &ticket->keytab)
			?: krb5_cc_new_unique(context, "MEMORY", NULL, &ticket->cache)
			?: krb5_get_init_creds_opt_alloc(context, &ticket->options)
			?: krb5_get_init_creds_opt_set_out_ccache(context, ticket->options, ticket->cache)
			?: krb5_get_init_creds_keytab(context, &credentials, ticket->principal,
						      ticket->keytab, 0, NULL, ticket->options);

	krb5_free_cred_contents(context, &credentials);
	return code;
}

static enum tg_error error_of_code(krb5_error_code code)
{
	switch (code) {
	case KRB5KDC_ERR_PREAUTH_FAILED:
	case KRB5KRB_AP_ERR_BAD_INTEGRITY:
		return TG_ERROR_DENIED;
	case KRB5KDC_ERR_C_PRINCIPAL_UNKNOWN:
	case KRB5_KT_NOTFOUND:
	case KRB5_KEYTAB_BADVNO:
	case KRB5_PREAUTH_FAILED:
	case ENOENT:
	case EACCES:
		return TG_ERROR_CONFIG;
	default:
		return TG_ERROR_UNAVAILABLE;
	}
}

static void use_cache(const char *name)
{
	OM_uint32 minor;

	gss_krb5_ccache_name(&minor, name, NULL);
}

struct domain_ticket *domain_ticket_get(const struct tg_domain_settings *domain, GError **error)
{
	g_autoptr(domain_ticket) ticket = g_new0(struct domain_ticket, 1);
	g_autofree char *name = principal_name(domain);
	krb5_error_code code =
		krb5_init_context(&ticket->context) ?: ticket_request(ticket, name, domain->keytab);

	if (code != 0) {
		const char *cause = krb5_get_error_message(ticket->context, code);

		tg_fail(error, error_of_code(code), "no Kerberos ticket for %s from keytab %s: %s",
			name, domain->keytab, cause);
		krb5_free_error_message(ticket->context, cause);
		return NULL;
	}
	g_autofree char *cache =
		g_strconcat("MEMORY:", krb5_cc_get_name(ticket->context, ticket->cache), NULL);

	use_cache(cache);
	return g_steal_pointer(&ticket);
}

void domain_ticket_free(struct domain_ticket *ticket)
{
	if (ticket == NULL)
		return;
	use_cache(NULL);
	if (ticket->cache != NULL)
		krb5_cc_destroy(ticket->context, ticket->cache);
	if (ticket->keytab != NULL)
		krb5_kt_close(ticket->context, ticket->keytab);
	krb5_get_init_creds_opt_free(ticket->context, ticket->options);
	krb5_free_principal(ticket->context, ticket->principal);
	krb5_free_context(ticket->context);
	g_free(ticket);
}
