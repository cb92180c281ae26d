#include "directory.h"

#include "domain.h"

#include <trimgate/error.h>
#include <trimgate/sid.h>

#include <string.h>

enum {
	ACCOUNT_DISABLED = 0x2,
	ACCOUNT_LOCKED = 0x10,
	SIDS_PER_SEARCH = 200,
};

/* accountExpires counts 100 ns from 1601. */
#define FILETIME_AT_UNIX_EPOCH G_GINT64_CONSTANT(116444736000000000)

struct directory {
	GPtrArray *domains;
};

struct account {
	struct domain *domain;
	char *dn;
};

struct directory *directory_open(const GPtrArray *domain_settings, GError **error)
{
	struct directory *directory = g_new(struct directory, 1);

	directory->domains = g_ptr_array_new_with_free_func((GDestroyNotify)domain_close);
	for (size_t i = 0; i < domain_settings->len; i++) {
		struct domain *domain = domain_open(domain_settings->pdata[i], error);

		if (domain == NULL) {
			directory_close(directory);
			return NULL;
		}
		g_ptr_array_add(directory->domains, domain);
	}
	return directory;
}

void directory_close(struct directory *directory)
{
	if (directory == NULL)
		return;
	g_ptr_array_unref(directory->domains);
	g_free(directory);
}

bool directory_is_healthy(struct directory *directory)
{
	for (size_t i = 0; i < directory->domains->len; i++)
		if (!domain_is_healthy(directory->domains->pdata[i]))
			return false;
	return true;
}

/* Returns the filter that finds this name in this domain, or NULL if it names another domain. */
static char *name_filter(const struct domain_settings *domain, const char *name)
{
	g_autoptr(GString) filter = g_string_new("(&(objectClass=user)(|");
	const char *backslash = strchr(name, '\\'), *at = strrchr(name, '@');

	if (backslash != NULL) {
		g_autofree char *prefix = g_strndup(name, backslash - name);

		if (g_ascii_strcasecmp(prefix, domain->name) != 0 &&
		    g_ascii_strcasecmp(prefix, domain->dns_name) != 0)
			return NULL;
		filter_append_equals(filter, "sAMAccountName", backslash + 1,
				     strlen(backslash + 1));
	} else if (at != NULL) {
		filter_append_equals(filter, "userPrincipalName", name, strlen(name));
		if (g_ascii_strcasecmp(at + 1, domain->dns_name) == 0)
			filter_append_equals(filter, "sAMAccountName", name, at - name);
	} else {
		filter_append_equals(filter, "sAMAccountName", name, strlen(name));
	}
	return g_strconcat(filter->str, "))", NULL);
}

static bool directory_find(struct directory *directory, const char *name,
			   struct account *account_out, GError **error)
{
	static const char *const attributes[] = { "sAMAccountName", NULL };
	g_autofree char *dn = NULL;
	struct domain *home = NULL;

	for (size_t i = 0; i < directory->domains->len; i++) {
		struct domain *domain = directory->domains->pdata[i];
		g_autofree char *filter = name_filter(domain_settings(domain), name);

		if (filter == NULL)
			continue;

		struct search search = { .subtree = true,
					 .filter = filter,
					 .attributes = attributes };
		g_autoptr(GPtrArray) entries = domain_search(domain, &search, error);

		if (entries == NULL)
			return false;
		if (entries->len + (dn != NULL) > 1)
			return tg_fail(error, TG_ERROR_NOT_FOUND,
				       "several accounts have this name; write it as DOMAIN\\name");
		if (entries->len == 1) {
			home = domain;
			dn = g_strdup(entry_dn(entries->pdata[0]));
		}
	}
	if (dn == NULL)
		return tg_fail(error, TG_ERROR_NOT_FOUND, "no account has this name");
	*account_out = (struct account){ home, g_steal_pointer(&dn) };
	return true;
}

static int64_t entry_number(const struct entry *entry, const char *attribute)
{
	return g_ascii_strtoll(entry_text(entry, attribute) ?: "0", NULL, 10);
}

/* Returns why the account cannot log on, or NULL. */
static const char *account_obstacle(const struct entry *entry)
{
	int64_t expires = entry_number(entry, "accountExpires");

	if (entry_number(entry, "userAccountControl") & ACCOUNT_DISABLED)
		return "disabled";
	if (entry_number(entry, "msDS-User-Account-Control-Computed") & ACCOUNT_LOCKED)
		return "locked";
	if (expires != 0 && (expires - FILETIME_AT_UNIX_EPOCH) / 10 <= g_get_real_time())
		return "expired";
	return NULL;
}

static char *decode_sid(GBytes *value)
{
	return tg_sid_decode(g_bytes_get_data(value, NULL), g_bytes_get_size(value));
}

static bool append_sids(GArray *principals, const GPtrArray *values)
{
	for (size_t i = 0; values != NULL && i < values->len; i++) {
		g_autofree char *sid = decode_sid(values->pdata[i]);

		if (sid == NULL)
			return false;
		/* The controller's BUILTIN groups say nothing about a file server's. */
		if (g_str_has_prefix(sid, TG_SID_BUILTIN_PREFIX))
			continue;

		tg_principal principal = tg_principal_from_sid(sid);

		g_array_append_val(principals, principal);
	}
	return values != NULL;
}

static GHashTable *read_group_names(struct domain *domain, const GPtrArray *sids, GError **error)
{
	static const char *const attributes[] = { "objectSid", "sAMAccountName", NULL };
	g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	for (size_t start = 0; start < sids->len; start += SIDS_PER_SEARCH) {
		g_autoptr(GString) filter = g_string_new("(|");

		for (size_t i = start; i < MIN(sids->len, start + SIDS_PER_SEARCH); i++)
			filter_append_equals(filter, "objectSid",
					     g_bytes_get_data(sids->pdata[i], NULL),
					     g_bytes_get_size(sids->pdata[i]));
		g_string_append_c(filter, ')');

		struct search search = { NULL, true, filter->str, attributes };
		g_autoptr(GPtrArray) groups = domain_search(domain, &search, error);

		if (groups == NULL)
			return NULL;
		for (size_t i = 0; i < groups->len; i++) {
			const GPtrArray *values = entry_values(groups->pdata[i], "objectSid");
			const char *name = entry_text(groups->pdata[i], "sAMAccountName");
			g_autofree char *sid = values ? decode_sid(values->pdata[0]) : NULL;

			if (sid != NULL && name != NULL)
				g_hash_table_insert(names,
						    GUINT_TO_POINTER(tg_principal_from_sid(sid)),
						    g_strconcat(domain_settings(domain)->name, "\\",
								name, NULL));
		}
	}
	return g_steal_pointer(&names);
}

static struct identity *account_resolve(const struct account *account, bool with_names,
					GError **error)
{
	static const char *const attributes[] = {
		"objectSid",
		"tokenGroups",
		"accountExpires",
		"userAccountControl",
		"msDS-User-Account-Control-Computed",
		NULL,
	};
	/* tokenGroups is computed for a base-scope search only. */
	struct search search = { account->dn, false, "(objectClass=*)", attributes };
	g_autoptr(GPtrArray) entries = domain_search(account->domain, &search, error);
	g_autoptr(GArray) principals = g_array_new(FALSE, FALSE, sizeof(tg_principal));
	tg_principal universal[TG_UNIVERSAL_COUNT];

	if (entries == NULL)
		return NULL;

	const struct entry *entry = entries->len == 1 ? entries->pdata[0] : NULL;

	if (entry == NULL || entry_text(entry, "userAccountControl") == NULL ||
	    !append_sids(principals, entry_values(entry, "objectSid")) ||
	    !append_sids(principals, entry_values(entry, "tokenGroups"))) {
		tg_fail(error, TG_ERROR_UNAVAILABLE,
			"%s may not read tokenGroups and userAccountControl of %s",
			domain_settings(account->domain)->user, account->dn);
		return NULL;
	}
	if (account_obstacle(entry) != NULL)
		return identity_refused(TG_USER_UNAUTHORIZED, "the account is %s",
					account_obstacle(entry));
	g_autofree char *sid = decode_sid(entry_values(entry, "objectSid")->pdata[0]);
	g_autofree char *domain_sid = g_strndup(sid, strrchr(sid, '-') - sid);
	tg_principal logon = tg_principal_logon(domain_sid);

	g_array_append_val(principals, logon);
	tg_principal_universal(universal);
	g_array_append_vals(principals, universal, TG_UNIVERSAL_COUNT);

	g_autoptr(identity) resolved = identity_new(principals);

	if (with_names) {
		resolved->group_names = read_group_names(account->domain,
							 entry_values(entry, "tokenGroups"), error);
		if (resolved->group_names == NULL)
			return NULL;
	}
	return g_steal_pointer(&resolved);
}

struct identity *directory_resolve(struct directory *directory, const char *name, bool with_names)
{
	g_autoptr(GError) error = NULL;
	struct account account = { 0 };
	struct identity *resolved = directory_find(directory, name, &account, &error)
					    ? account_resolve(&account, with_names, &error)
					    : NULL;

	g_free(account.dn);
	if (resolved != NULL)
		return resolved;
	return identity_refused(tg_error_is(error, TG_ERROR_NOT_FOUND) ? TG_USER_NOT_FOUND
								       : TG_USER_UNREACHABLE,
				"%s", error->message);
}
