#include <trimgate/error.h>
#include <trimgate/ticket.h>

#include <errno.h>
#include <krb5.h>

struct tg_ticket {
	char *name, *keytab_name, *cache_name;
	krb5_context context;
	krb5_principal principal;
	krb5_keytab keytab;
	krb5_ccache cache;
	krb5_get_init_creds_opt *options;
	int64_t expiry;
};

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

static bool ticket_check(const struct tg_ticket *ticket, krb5_error_code code, GError **error)
{
	if (code == 0)
		return true;

	const char *cause = krb5_get_error_message(ticket->context, code);

	tg_fail(error, error_of_code(code), "no Kerberos ticket for %s from keytab %s: %s",
		ticket->name, ticket->keytab_name, cause);
	krb5_free_error_message(ticket->context, cause);
	return false;
}

static krb5_error_code ticket_prepare(struct tg_ticket *ticket, const char *cache_file)
{
	krb5_error_code code = krb5_init_context(&ticket->context);
	krb5_context context = ticket->context;

	code = code
		       ?: (cache_file != NULL
				   ? krb5_cc_resolve(context, cache_file, &ticket->cache)
				   : krb5_cc_new_unique(context, "MEMORY", NULL, &ticket->cache));
	code = code ?: krb5_cc_get_full_name(context, ticket->cache, &ticket->cache_name);
	code = code ?: krb5_parse_name(context, ticket->name, &ticket->principal);
	code = code ?: krb5_kt_resolve(context, ticket->keytab_name, &ticket->keytab);
	code = code ?: krb5_get_init_creds_opt_alloc(context, &ticket->options);
	return code
		       ?: krb5_get_init_creds_opt_set_out_ccache(context, ticket->options,
								 ticket->cache);
}

bool tg_ticket_renew(struct tg_ticket *ticket, GError **error)
{
	krb5_creds granted = { 0 };
	krb5_error_code code =
		krb5_get_init_creds_keytab(ticket->context, &granted, ticket->principal,
					   ticket->keytab, 0, NULL, ticket->options);

	/* Unsigned, so that it outlasts 2038. */
	if (code == 0)
		ticket->expiry = (uint32_t)granted.times.endtime;
	krb5_free_cred_contents(ticket->context, &granted);
	return ticket_check(ticket, code, error);
}

struct tg_ticket *tg_ticket_new(const char *name, const char *keytab, const char *cache_file,
				GError **error)
{
	g_autoptr(tg_ticket) ticket = g_new0(struct tg_ticket, 1);

	ticket->name = g_strdup(name);
	ticket->keytab_name = g_strdup(keytab);
	if (!ticket_check(ticket, ticket_prepare(ticket, cache_file), error) ||
	    !tg_ticket_renew(ticket, error))
		return NULL;
	return g_steal_pointer(&ticket);
}

void tg_ticket_free(struct tg_ticket *ticket)
{
	if (ticket == NULL)
		return;
	if (ticket->cache != NULL)
		krb5_cc_destroy(ticket->context, ticket->cache);
	if (ticket->keytab != NULL)
		krb5_kt_close(ticket->context, ticket->keytab);
	krb5_get_init_creds_opt_free(ticket->context, ticket->options);
	krb5_free_principal(ticket->context, ticket->principal);
	krb5_free_string(ticket->context, ticket->cache_name);
	krb5_free_context(ticket->context);
	g_free(ticket->keytab_name);
	g_free(ticket->name);
	g_free(ticket);
}

const char *tg_ticket_cache(const struct tg_ticket *ticket)
{
	return ticket->cache_name;
}

int64_t tg_ticket_expiry(const struct tg_ticket *ticket)
{
	return ticket->expiry;
}
