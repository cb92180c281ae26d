#include "connection.h"

#include <trimgate/error.h>
#include <trimgate/secret.h>

#include <ldap.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_CA_FILE "/etc/ssl/certs/ca-certificates.crt"

struct connection {
	const struct domain_settings *domain;
	LDAP *ldap;
	struct ldap_conncb callbacks;
	bool reached; /* over TCP */
	char *root;
};

struct entry {
	char *dn;
	GHashTable *attributes; /* by lower-case name */
};

bool connection_check_url(const char *url, GError **error)
{
	LDAPURLDesc *parts = NULL;
	bool usable = ldap_url_parse(url, &parts) == LDAP_URL_SUCCESS && parts->lud_host != NULL &&
		      !ldap_is_ldapi_url(url);

	ldap_free_urldesc(parts);
	return usable || tg_fail(error, TG_ERROR_CONFIG,
				 "must look like ldaps://dc1.example.com, or ldap:// for StartTLS");
}

static struct timeval connection_timeout(const struct connection *connection)
{
	return (struct timeval){ .tv_sec = connection->domain->timeout / G_TIME_SPAN_SECOND };
}

static int note_reached(G_GNUC_UNUSED LDAP *ldap, G_GNUC_UNUSED Sockbuf *socket,
			G_GNUC_UNUSED LDAPURLDesc *url, G_GNUC_UNUSED struct sockaddr *address,
			struct ldap_conncb *callbacks)
{
	struct connection *connection = callbacks->lc_arg;

	connection->reached = true;
	return 0;
}

static void note_nothing(G_GNUC_UNUSED LDAP *ldap, G_GNUC_UNUSED Sockbuf *socket,
			 G_GNUC_UNUSED struct ldap_conncb *callbacks)
{
}

static bool connection_configure(struct connection *connection, GError **error)
{
	static const int version = LDAP_VERSION3, verify = LDAP_OPT_X_TLS_HARD, as_client = 0;
	const char *ca_file = connection->domain->ca_file ?: SYSTEM_CA_FILE;
	struct timeval timeout = connection_timeout(connection);

	if (ldap_initialize(&connection->ldap, connection->domain->url) != LDAP_SUCCESS)
		return tg_fail(error, TG_ERROR_CONFIG, "url is not an LDAP URL");

	LDAP *ldap = connection->ldap;

	connection->callbacks = (struct ldap_conncb){ note_reached, note_nothing, connection };
	ldap_set_option(ldap, LDAP_OPT_CONNECT_CB, &connection->callbacks);
	ldap_set_option(ldap, LDAP_OPT_PROTOCOL_VERSION, &version);
	ldap_set_option(ldap, LDAP_OPT_REFERRALS, LDAP_OPT_OFF);
	ldap_set_option(ldap, LDAP_OPT_NETWORK_TIMEOUT, &timeout);
	ldap_set_option(ldap, LDAP_OPT_TIMEOUT, &timeout);
	ldap_set_option(ldap, LDAP_OPT_X_TLS_REQUIRE_CERT, &verify);
	ldap_set_option(ldap, LDAP_OPT_X_TLS_CACERTFILE, ca_file);
	if (access(ca_file, R_OK) != 0 ||
	    ldap_set_option(ldap, LDAP_OPT_X_TLS_NEWCTX, &as_client) != LDAP_OPT_SUCCESS)
		return tg_fail(error, TG_ERROR_CONFIG, "ca_file %s is not a readable PEM file",
			       ca_file);
	return true;
}

static bool connection_fail(const struct connection *connection, int result, GError **error)
{
	return tg_fail(error, TG_ERROR_UNAVAILABLE, "%s: %s", connection->domain->url,
		       ldap_err2string(result));
}

static bool connection_start_tls(struct connection *connection, GError **error)
{
	const char *url = connection->domain->url;
	int result = ldap_is_ldaps_url(url) ? ldap_connect(connection->ldap)
					    : ldap_start_tls_s(connection->ldap, NULL, NULL);

	if (result == LDAP_SUCCESS)
		return true;
	if (!connection->reached || result == LDAP_TIMEOUT)
		return connection_fail(connection,
				       result == LDAP_TIMEOUT ? result : LDAP_SERVER_DOWN, error);
	return tg_fail(error, TG_ERROR_FAILED,
		       "the TLS certificate of %s is not trusted; set ca_file to the CA that "
		       "signed it, and use the host name that it holds",
		       url);
}

static bool connection_bind(struct connection *connection, GError **error)
{
	const struct domain_settings *domain = connection->domain;
	g_autoptr(tg_secret) password = tg_secret_read(domain->password_file, error);

	if (password == NULL)
		return false;

	struct berval credential = { strlen(password), password };
	int result = ldap_sasl_bind_s(connection->ldap, domain->user, LDAP_SASL_SIMPLE, &credential,
				      NULL, NULL, NULL);

	if (result == LDAP_INVALID_CREDENTIALS)
		return tg_fail(error, TG_ERROR_DENIED,
			       "%s refused the login of %s; check user and the password in %s",
			       domain->url, domain->user, domain->password_file);
	return result == LDAP_SUCCESS || connection_fail(connection, result, error);
}

struct connection *connection_open(const struct domain_settings *domain, GError **error)
{
	struct connection *connection = g_new0(struct connection, 1);
	g_auto(GStrv) labels = g_strsplit(domain->dns_name, ".", -1);
	g_autofree char *joined = g_strjoinv(",DC=", labels);

	connection->domain = domain;
	connection->root = g_strconcat("DC=", joined, NULL);
	if (connection_configure(connection, error) && connection_start_tls(connection, error) &&
	    connection_bind(connection, error))
		return connection;
	connection_close(connection);
	return NULL;
}

void connection_close(struct connection *connection)
{
	if (connection == NULL)
		return;
	if (connection->ldap != NULL)
		ldap_unbind_ext(connection->ldap, NULL, NULL);
	g_free(connection->root);
	g_free(connection);
}

static void entry_free(void *data)
{
	struct entry *entry = data;

	ldap_memfree(entry->dn);
	g_hash_table_unref(entry->attributes);
	g_free(entry);
}

static GPtrArray *copy_values(struct berval **values)
{
	GPtrArray *copies = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

	for (size_t i = 0; values != NULL && values[i] != NULL; i++) {
		GString *copy = g_string_new_len(values[i]->bv_val, values[i]->bv_len);

		g_ptr_array_add(copies, g_string_free_to_bytes(copy));
	}
	return copies;
}

static struct entry *entry_new(LDAP *ldap, LDAPMessage *message)
{
	struct entry *entry = g_new(struct entry, 1);
	BerElement *position = NULL;

	entry->dn = ldap_get_dn(ldap, message);
	entry->attributes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)g_ptr_array_unref);
	for (char *name = ldap_first_attribute(ldap, message, &position); name != NULL;
	     name = ldap_next_attribute(ldap, message, position)) {
		struct berval **values = ldap_get_values_len(ldap, message, name);

		g_hash_table_insert(entry->attributes, g_ascii_strdown(name, -1),
				    copy_values(values));
		ldap_value_free_len(values);
		ldap_memfree(name);
	}
	ber_free(position, 0);
	return entry;
}

GPtrArray *connection_search(struct connection *connection, const struct search *search,
			     GError **error)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
	struct timeval timeout = connection_timeout(connection);
	LDAPMessage *answer = NULL;
	int result = ldap_search_ext_s(connection->ldap, search->base ?: connection->root,
				       search->subtree ? LDAP_SCOPE_SUBTREE : LDAP_SCOPE_BASE,
				       search->filter, (char **)search->attributes, 0, NULL, NULL,
				       &timeout, LDAP_NO_LIMIT, &answer);

	if (result == LDAP_SUCCESS)
		for (LDAPMessage *message = ldap_first_entry(connection->ldap, answer); message;
		     message = ldap_next_entry(connection->ldap, message))
			g_ptr_array_add(entries, entry_new(connection->ldap, message));
	ldap_msgfree(answer);
	if (result == LDAP_SUCCESS)
		return g_steal_pointer(&entries);
	if (search->base == NULL && (result == LDAP_NO_SUCH_OBJECT || result == LDAP_REFERRAL))
		tg_fail(error, TG_ERROR_CONFIG, "%s does not serve %s; correct dns_name or url",
			connection->domain->url, connection->domain->dns_name);
	else
		connection_fail(connection, result, error);
	return NULL;
}

void filter_append_equals(GString *filter, const char *attribute, const void *value, size_t length)
{
	struct berval raw = { length, (char *)value }, escaped = { 0 };

	ldap_bv2escaped_filter_value(&raw, &escaped);
	g_string_append_printf(filter, "(%s=%s)", attribute, escaped.bv_val ?: "");
	ber_memfree(escaped.bv_val);
}

const char *entry_dn(const struct entry *entry)
{
	return entry->dn;
}

const GPtrArray *entry_values(const struct entry *entry, const char *attribute)
{
	g_autofree char *name = g_ascii_strdown(attribute, -1);
	const GPtrArray *values = g_hash_table_lookup(entry->attributes, name);

	return values != NULL && values->len > 0 ? values : NULL;
}

const char *entry_text(const struct entry *entry, const char *attribute)
{
	const GPtrArray *values = entry_values(entry, attribute);

	return values != NULL ? g_bytes_get_data(values->pdata[0], NULL) : NULL;
}
