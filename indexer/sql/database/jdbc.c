#include "jdbc.h"

#include <trimgate/error.h>

#include <string.h>

/* An option of a URL, and what ODBC calls it. The first row that fits counts. */
struct option {
	const char *names;  /* a pattern */
	const char *values; /* a pattern, or NULL for any */
	const char *odbc;   /* NULL if it means nothing here */
	const char *value;  /* for ODBC, or NULL for the same */
};

/* These never reach ODBC under their names. */
#define KEY_ZONE "zone"
#define KEY_SESSION "session"
#define KEY_SCHEMA "schema"
#define KEY_ROOT_CERTIFICATE "sslrootcert"

#define TUNING                                                                                     \
	"\\w*timeout\\w*|autoReconnect\\w*|applicationName|tcpKeepAlive|default(Row)?FetchSize|"   \
	"readOnly|useUnicode|characterEncoding|charSet"

static const struct option mysql_options[] = {
	{ "useSSL|requireSSL", "true", "FORCETLS", "1" },
	{ "sslMode", "required|trust", "FORCETLS", "1" },
	{ "sslMode", "verify.*", "SSLVERIFY", "1" },
	{ "verifyServerCertificate", "true", "SSLVERIFY", "1" },
	{ "serverSslCert", NULL, "SSLCA" },
	{ "useSSL|requireSSL|verifyServerCertificate|sslMode", "false|disabled?|preferred" },
	{ "serverTimezone|connectionTimeZone", NULL, KEY_ZONE },
	{ "sessionVariables", NULL, KEY_SESSION },
	{ TUNING "|zeroDateTimeBehavior|tinyInt1isBit|useCursorFetch|useServerPrepStmts|"
		 "cachePrepStmts|allowPublicKeyRetrieval|allowMultiQueries|characterSetResults|"
		 "useLegacyDatetimeCode|useJDBCCompliantTimezoneShift|useTimezone|useCompression|"
		 "useOldAliasMetadataBehavior|rewriteBatchedStatements|failOverReadOnly|"
		 "maxReconnects|trustServerCertificate" },
	{ 0 },
};

static const struct option postgresql_options[] = {
	{ "ssl", "true|", "SSLmode", "verify-full" },  { "sslmode", NULL, "SSLmode" },
	{ "sslrootcert", NULL, KEY_ROOT_CERTIFICATE }, { "currentSchema", NULL, KEY_SCHEMA },
	{ TUNING "|ssl|stringtype|prepareThreshold" }, { 0 },
};

static const struct option sqlserver_options[] = {
	{ "database(Name)?", NULL, "DATABASE" },
	{ "serverName", NULL, "SERVER" },
	{ "port(Number)?", NULL, "PORT" },
	{ "instance(Name)?", NULL, "INSTANCE" },
	{ "encrypt|ssl", "true|require", "Encryption", "require" },
	{ "applicationIntent", NULL, "ApplicationIntent" },
	{ "encrypt|ssl|integratedSecurity", "false|off" },
	{ TUNING "|responseBuffering|selectMethod|trustServerCertificate|useCursors|useLOBs|"
		 "sendStringParametersAsUnicode" },
	{ 0 },
};

static const struct option login_options[] = {
	{ "user(name)?", NULL, "UID" },
	{ "password", NULL, "PWD" },
	{ 0 },
};

#define SERVER_AND_DATABASE                                                                        \
	"//(?|\\[(?<SERVER>[^]]+)\\]|(?<SERVER>[^/:?,@]*))(:(?<PORT>\\d+))?(/(?<DATABASE>[^?]*))?" \
	"(\\?(?<options>.*))?"

static const struct product {
	const char *scheme; /* a pattern */
	const char *rest;   /* a pattern, whose groups are named as in ODBC */
	const char *separator;
	const struct dialect *dialect;
	const struct option *options;
	const char *constant;
	const char *cursors;
} products[] = {
	{ "mysql|mariadb", SERVER_AND_DATABASE, "&", &mysql_dialect, mysql_options,
	  "TCPIP=1;CHARSET=utf8mb4;FORWARDONLY=1;NO_CACHE=1;" },
	{ "postgresql", SERVER_AND_DATABASE, "&", &postgresql_dialect, postgresql_options,
	  "BoolsAsChar=0;ByteaAsLongVarBinary=1;LFConversion=0;CommLog=0;", "UseDeclareFetch=1;" },
	{ "(jtds:)?sqlserver",
	  "//(?<SERVER>[^/:;\\\\]*)(\\\\(?<INSTANCE>[^:;]+))?(:(?<PORT>\\d+))?(/"
	  "(?<DATABASE>[^;]*))?"
	  "(;(?<options>.*))?",
	  ";", &sqlserver_dialect, sqlserver_options, "ClientCharset=UTF-8;TextSize=2147483647;" },
	{ "sqlite", "(file:)?(?<DATABASE>[^?]+)(\\?(?<options>.*))?", "&", &sqlite_dialect,
	  (const struct option[]){ { TUNING "|open_mode|mode" }, { 0 } },
	  "NoCreat=1;BigInt=1;StepAPI=1;NoWCHAR=1;" },
};

static bool matches_whole(const char *pattern, const char *text)
{
	g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);

	return g_regex_match_simple(whole, text, G_REGEX_CASELESS, 0);
}

static const struct option *option_find(const struct option *option, const char *name,
					const char *value)
{
	for (; option->names != NULL; option++)
		if (matches_whole(option->names, name) &&
		    (option->values == NULL || matches_whole(option->values, value)))
			return option;
	return NULL;
}

static void keys_set(GHashTable *keys, const char *key, const char *value)
{
	if (value != NULL && value[0] != '\0')
		g_hash_table_insert(keys, (char *)key, g_strdup(value));
}

static bool keys_add_option(GHashTable *keys, const struct product *product, const char *text,
			    GError **error)
{
	g_auto(GStrv) pair = g_strsplit(text, "=", 2);
	g_autoptr(tg_secret) decoded =
		product->separator[0] == '&' ? g_uri_unescape_string(pair[1], NULL) : NULL;
	const char *name = g_strstrip(pair[0]), *value = decoded ?: pair[1] ?: "";
	const struct option *option = option_find(login_options, name, value)
					      ?: option_find(product->options, name, value);

	if (option == NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "the URL's option %s is not supported",
			       pair[1] != NULL ? name : "without a value");
	/* A stated sslmode beats ssl=true, wherever it stands. */
	if (option->odbc && !(option->value && g_hash_table_contains(keys, option->odbc)))
		keys_set(keys, option->odbc, option->value ?: value);
	return true;
}

static bool keys_add_url(GHashTable *keys, const struct product *product, const GMatchInfo *match,
			 GError **error)
{
	static const char *const parts[] = { "SERVER", "INSTANCE", "PORT", "DATABASE" };
	g_autoptr(tg_secret) text = g_match_info_fetch_named(match, "options");
	g_auto(GStrv) options = g_strsplit(text ?: "", product->separator, 0);

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		g_autofree char *value = g_match_info_fetch_named(match, parts[i]);

		keys_set(keys, parts[i], value);
	}
	for (char **option = options; *option != NULL; option++)
		if (**option != '\0' && !keys_add_option(keys, product, *option, error))
			return false;
	return true;
}

static const struct product *keys_read(GHashTable *keys, const char *url, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(products); i++) {
		g_autofree char *pattern = g_strdup_printf("^\\s*jdbc:(%s):%s\\s*$",
							   products[i].scheme, products[i].rest);
		g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(regex, url, 0, &match))
			return keys_add_url(keys, &products[i], match, error) ? &products[i] : NULL;
	}
	tg_fail(error, TG_ERROR_CONFIG,
		"this URL that starts with %.*s is not supported; it must name one server, as in "
		"jdbc:mysql://HOST/DATABASE, jdbc:mariadb:, jdbc:postgresql: or jdbc:sqlserver:, "
		"or be "
		"jdbc:sqlite:FILE",
		(int)strspn(url, G_CSET_a_2_z G_CSET_DIGITS ":"), url);
	return NULL;
}

static tg_secret *keys_take(GHashTable *keys, const char *key)
{
	void *value = NULL;

	g_hash_table_steal_extended(keys, key, NULL, &value);
	return value;
}

static void keys_place(GHashTable *keys, const struct dialect *dialect, const char *folder)
{
	g_autofree char *instance = keys_take(keys, "INSTANCE");
	const char *server = g_hash_table_lookup(keys, "SERVER") ?: "localhost";
	bool has_port = g_hash_table_contains(keys, "PORT");

	if (dialect == &sqlite_dialect)
		g_hash_table_insert(
			keys, "DATABASE",
			g_canonicalize_filename(g_hash_table_lookup(keys, "DATABASE"), folder));
	else
		g_hash_table_insert(keys, "SERVER",
				    g_strjoin("\\", server, has_port ? NULL : instance, NULL));
	if (dialect == &sqlserver_dialect && !has_port && instance == NULL)
		keys_set(keys, "PORT", "1433");
}

static bool address_take_session(struct address *address, GHashTable *keys, GError **error)
{
	g_autofree char *zone = keys_take(keys, KEY_ZONE);
	g_autofree char *session = keys_take(keys, KEY_SESSION);
	g_autofree char *schema = keys_take(keys, KEY_SCHEMA);

	if (session != NULL || schema != NULL)
		address->prelude = g_strconcat(
			session ? "SET " : "SET search_path = ", session ?: schema, NULL);
	if (zone == NULL || matches_whole("LOCAL|SERVER", zone))
		address->zone = g_time_zone_new_local();
	else if (matches_whole("GMT[-+]\\d", zone))
		address->zone =
			g_time_zone_new_offset(3600 * (gint32)g_ascii_strtoll(zone + 3, NULL, 10));
	else
		address->zone = g_time_zone_new_identifier(
			zone + (matches_whole("GMT[-+].*", zone) ? 3 : 0));
	return address->zone != NULL ||
	       tg_fail(error, TG_ERROR_CONFIG, "the URL's time zone %s is not known", zone);
}

static bool append_key(GString *odbc, const char *key, const char *value, GError **error)
{
	if (g_str_equal(key, "PWD")) {
		g_string_append(odbc, "PWD={");
		for (; *value != '\0'; value++)
			g_string_append_len(odbc, *value == '}' ? "}}" : value,
					    *value == '}' ? 2 : 1);
		g_string_append(odbc, "};");
		return true;
	}
	/* Drivers differ in where they take braces. */
	if (strpbrk(value, ";{}") != NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "%s cannot hold a semicolon or a brace",
			       value);
	if (g_str_equal(key, KEY_ROOT_CERTIFICATE))
		g_string_append_printf(odbc, "pqopt={%s='%s'};", key, value);
	else
		g_string_append_printf(odbc, "%s=%s;", key, value);
	return true;
}

static bool address_take_keys(struct address *address, GHashTable *keys, const char *start,
			      GError **error)
{
	g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(keys), (GCompareFunc)strcmp);
	GString *odbc = g_string_new(start);
	bool appended = true;

	for (GList *name = names; appended && name != NULL; name = name->next)
		appended =
			append_key(odbc, name->data, g_hash_table_lookup(keys, name->data), error);
	address->odbc = g_string_free(odbc, FALSE);
	return appended;
}

struct address *address_from_jdbc(const struct jdbc_source *source, GError **error)
{
	g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							   (GDestroyNotify)tg_secret_free);
	const struct product *product = keys_read(keys, source->url, error);

	if (product == NULL)
		return NULL;

	g_autoptr(address) address = g_new0(struct address, 1);
	g_autofree char *start = g_strdup_printf(
		"DRIVER={%s};%s", source->driver ?: product->dialect->driver, product->constant);

	keys_set(keys, "UID", source->user);
	keys_set(keys, "PWD", source->password);
	keys_place(keys, product->dialect, source->folder);
	address->dialect = product->dialect;
	address->cursors = product->cursors;
	address->label = g_strjoin(" on ", g_hash_table_lookup(keys, "DATABASE") ?: "the database",
				   g_hash_table_lookup(keys, "SERVER"), NULL);
	if (!address_take_session(address, keys, error) ||
	    !address_take_keys(address, keys, start, error))
		return NULL;
	return g_steal_pointer(&address);
}

void address_free(struct address *address)
{
	if (address == NULL)
		return;
	g_free(address->label);
	tg_secret_free(address->odbc);
	g_free(address->prelude);
	g_clear_pointer(&address->zone, g_time_zone_unref);
	g_free(address);
}
