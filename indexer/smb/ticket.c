#include "ticket.h"

#include <trimgate/error.h>

#include <krb5.h>
#include <string.h>
#include <unistd.h>

#define CACHE_VARIABLE "KRB5CCNAME"

/* Samba takes a ticket with less than five minutes left for an expired one. */
enum {
	LEAST_SECONDS_LEFT = 6 * 60
};

struct ticket {
	char *keytab_file;
	char *name;
	char *outer_cache; /* what the variable held before */
	krb5_context context;
	krb5_principal principal;
	krb5_keytab keytab;
	krb5_ccache cache;
	int64_t stale_at; /* seconds since 1970 */
};

static bool ticket_check(const struct ticket *ticket, krb5_error_code code, GError **error)
{
	if (code == 0)
		return true;

	const char *cause = krb5_get_error_message(ticket->context, code);

	tg_fail(error, code == KRB5_KDC_UNREACH ? TG_ERROR_UNAVAILABLE : TG_ERROR_DENIED,
		"no Kerberos ticket for %s from keytab_file %s: %s", ticket->name,
		ticket->keytab_file, cause);
	krb5_free_error_message(ticket->context, cause);
	return false;
}

static int64_t stale_time(const krb5_ticket_times *times)
{
	/* Unsigned, so that they outlast 2038. */
	int64_t start = (uint32_t)times->authtime, end = (uint32_t)times->endtime;

	return MIN((start + end) / 2, end - LEAST_SECONDS_LEFT);
}

bool ticket_renew(struct ticket *ticket, GError **error)
{
	krb5_creds granted = { 0 };
	krb5_error_code code = krb5_get_init_creds_keytab(
		ticket->context, &granted, ticket->principal, ticket->keytab, 0, NULL, NULL);

	code = code ?: krb5_cc_initialize(ticket->context, ticket->cache, granted.client);
	code = code ?: krb5_cc_store_cred(ticket->context, ticket->cache, &granted);
	if (code == 0)
		ticket->stale_at = stale_time(&granted.times);
	krb5_free_cred_contents(ticket->context, &granted);
	return ticket_check(ticket, code, error);
}

/* A realm is its domain's DNS name in capitals. */
static char *principal_name(const char *user)
{
	char *name = g_strdup(user);

	for (char *at = strrchr(name, '@'); at != NULL && *at != '\0'; at++)
		*at = g_ascii_toupper(*at);
	return name;
}

static bool ticket_prepare(struct ticket *ticket, GError **error)
{
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp("trimgate-ticket.XXXXXX", &path, error);

	if (fd < 0)
		return false;
	close(fd);

	g_autofree char *cache_name = g_strconcat("FILE:", path, NULL);
	krb5_error_code code = krb5_init_context(&ticket->context);

	code = code ?: krb5_cc_resolve(ticket->context, cache_name, &ticket->cache);
	code = code ?: krb5_parse_name(ticket->context, ticket->name, &ticket->principal);
	code = code ?: krb5_kt_resolve(ticket->context, ticket->keytab_file, &ticket->keytab);
	g_setenv(CACHE_VARIABLE, cache_name, TRUE);
	return ticket_check(ticket, code, error);
}

struct ticket *ticket_new(const char *user, const char *keytab_file, GError **error)
{
	if (strchr(user, '@') == NULL) {
		tg_fail(error, TG_ERROR_CONFIG,
			"with keytab_file, write user as name@domain, not %s", user);
		return NULL;
	}
	struct ticket *ticket = g_new0(struct ticket, 1);

	ticket->keytab_file = g_strdup(keytab_file);
	ticket->name = principal_name(user);
	ticket->outer_cache = g_strdup(g_getenv(CACHE_VARIABLE));
	if (!ticket_prepare(ticket, error) || !ticket_renew(ticket, error))
		g_clear_pointer(&ticket, ticket_free);
	return ticket;
}

void ticket_free(struct ticket *ticket)
{
	if (ticket == NULL)
		return;
	if (ticket->outer_cache != NULL)
		g_setenv(CACHE_VARIABLE, ticket->outer_cache, TRUE);
	if (ticket->cache != NULL)
		krb5_cc_destroy(ticket->context, ticket->cache);
	if (ticket->keytab != NULL)
		krb5_kt_close(ticket->context, ticket->keytab);
	krb5_free_principal(ticket->context, ticket->principal);
	krb5_free_context(ticket->context);
	g_free(ticket->outer_cache);
	g_free(ticket->name);
	g_free(ticket->keytab_file);
	g_free(ticket);
}

bool ticket_is_stale(const struct ticket *ticket)
{
	return g_get_real_time() / G_USEC_PER_SEC >= ticket->stale_at;
}
