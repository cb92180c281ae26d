#include "membership.h"

#include "admission.h"

#include <trimgate/error.h>
#include <trimgate/principal.h>
#include <trimgate/sid.h>

/* groupType 0x80000004, which BUILTIN groups do not have. */
#define DOMAIN_LOCAL "-2147483644"
#define IS_DOMAIN_LOCAL "(objectClass=group)(groupType=" DOMAIN_LOCAL ")"

static const char *const group_attributes[] = { "objectSid", "groupType", NULL };

static struct membership *membership_new(void)
{
	struct membership *membership = g_new(struct membership, 1);

	*membership = (struct membership){ sids_new(), sids_new(), sids_new(), sids_new() };
	return membership;
}

void membership_free(struct membership *membership)
{
	if (membership == NULL)
		return;
	g_hash_table_unref(membership->current);
	g_hash_table_unref(membership->former);
	g_hash_table_unref(membership->logons);
	g_hash_table_unref(membership->exported);
	g_free(membership);
}

static void membership_add_group(struct membership *membership, sids *set,
				 const struct outline *owner, const char *sid)
{
	sids_add(set, sid);
	sids_add_all(membership->former, g_hash_table_lookup(owner->histories, sid));
}

static const struct outline *find_owner_in_forest(const GPtrArray *outlines,
						  const struct outline *home, const char *sid)
{
	for (size_t i = 0; i < outlines->len; i++)
		if (outline_owns(outlines->pdata[i], sid) &&
		    in_same_forest(outlines->pdata[i], home))
			return outlines->pdata[i];
	return NULL;
}

/*
 * Windows mixes former SIDs into tokenGroups, and Samba leaves them out. A SID counts as current
 * only where we can tell that it is: in the user's own domain, or in a configured one of the same
 * forest unless some history lists it.
 */
static void membership_sort(struct membership *membership, const GPtrArray *outlines,
			    const struct outline *home, const GPtrArray *token_groups)
{
	for (size_t i = 0; i < token_groups->len; i++) {
		const char *sid = token_groups->pdata[i];
		const struct outline *owner = find_owner_in_forest(outlines, home, sid);

		if (owner != NULL)
			membership_add_group(membership, membership->current, owner, sid);
		else
			sids_add(membership->former, sid);
	}
	for (size_t i = 0; i < token_groups->len; i++) {
		const char *sid = token_groups->pdata[i];

		if (!outline_owns(home, sid) && g_hash_table_contains(membership->former, sid))
			g_hash_table_remove(membership->current, sid);
	}
}

/* A controller's BUILTIN groups say nothing about a file server's. */
static gboolean is_builtin(void *sid, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
	return g_str_has_prefix(sid, TG_SID_BUILTIN_PREFIX);
}

static struct membership *membership_at_home(const GPtrArray *outlines, const struct outline *home,
					     const struct tg_ldap_entry *user, GError **error)
{
	g_autoptr(membership) membership = membership_new();
	g_autofree char *sid = tg_entry_sid(user, "objectSid", error);
	g_autoptr(GPtrArray) former = sid ? tg_entry_sids(user, "sIDHistory", error) : NULL;
	g_autoptr(GPtrArray) groups = former ? tg_entry_sids(user, "tokenGroups", error) : NULL;

	if (groups == NULL)
		return NULL;
	sids_add(membership->current, sid);
	sids_add(membership->logons, home->sid);
	sids_add_all(membership->former, former);
	membership_sort(membership, outlines, home, groups);
	g_hash_table_foreach_remove(membership->former, is_builtin, NULL);
	return g_steal_pointer(&membership);
}

/* Returns the SIDs of those groups that are domain-local. */
static GPtrArray *local_sids(const GPtrArray *groups, GError **error)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < groups->len; i++) {
		const char *type = tg_entry_text(groups->pdata[i], "groupType");
		g_autofree char *sid = tg_entry_sid(groups->pdata[i], "objectSid", error);

		if (sid == NULL)
			return NULL;
		if (type == NULL) {
			tg_fail(error, TG_ERROR_UNAVAILABLE, "we may not read groupType of %s",
				tg_entry_dn(groups->pdata[i]));
			return NULL;
		}
		if (g_str_equal(type, DOMAIN_LOCAL))
			g_ptr_array_add(found, g_steal_pointer(&sid));
	}
	return g_steal_pointer(&found);
}

static gboolean has_dn(const void *entry, const void *dn)
{
	return g_ascii_strcasecmp(tg_entry_dn(entry), dn) == 0;
}

static bool add_missing_parents(GPtrArray *groups, struct tg_domain *domain,
				const struct tg_ldap_entry *member, GError **error)
{
	const GPtrArray *parents = tg_entry_values(member, "memberOf");

	for (size_t i = 0; parents != NULL && i < parents->len; i++) {
		const char *dn = g_bytes_get_data(parents->pdata[i], NULL);

		if (g_ptr_array_find_with_equal_func(groups, dn, has_dn, NULL))
			continue;

		struct tg_ldap_entry *group = tg_domain_read(domain, dn, group_attributes, error);

		if (group == NULL)
			return false;
		g_ptr_array_add(groups, group);
	}
	return true;
}

/*
 * Returns the SIDs of the domain-local groups that directly hold one of these. A search by member
 * passes over groups that we may not read, and memberOf over members in the forest's other
 * domains, so it takes both.
 */
static GPtrArray *find_local_parents(sids *set, struct tg_domain *domain, GError **error)
{
	static const char *const links[] = { "memberOf", NULL };
	g_autoptr(GPtrArray) groups =
		sids_search(set, SID_AS_MEMBER, domain, IS_DOMAIN_LOCAL, group_attributes, error);
	g_autoptr(GPtrArray) members =
		groups ? sids_search(set, SID_AS_OBJECT, domain, "", links, error) : NULL;

	for (size_t i = 0; members != NULL && i < members->len; i++)
		if (!add_missing_parents(groups, domain, members->pdata[i], error))
			return NULL;
	return members != NULL ? local_sids(groups, error) : NULL;
}

/*
 * Returns what a logon carries to other domains. Windows keeps domain-local groups at home; those
 * that Samba lets along are added to exported.
 */
static struct membership *membership_abroad(const GPtrArray *outlines, const struct outline *home,
					    const struct tg_ldap_entry *user, sids *exported,
					    GError **error)
{
	g_autoptr(membership) carried = membership_at_home(outlines, home, user, error);

	if (carried == NULL)
		return NULL;

	g_autoptr(GPtrArray) groups = sids_search(carried->current, SID_AS_OBJECT, home->domain,
						  "(objectClass=group)", group_attributes, error);
	g_autoptr(GPtrArray) local = groups != NULL ? local_sids(groups, error) : NULL;

	for (size_t i = 0; local != NULL && i < local->len; i++) {
		if (home->is_samba)
			sids_add(exported, local->pdata[i]);
		else
			g_hash_table_remove(carried->current, local->pdata[i]);
	}
	return local != NULL ? g_steal_pointer(&carried) : NULL;
}

/* Adds to set the domain-local groups of host that hold one of the seeds, at any depth. */
static bool membership_climb(struct membership *membership, sids *set, const struct outline *host,
			     sids *seeds, GError **error)
{
	g_autoptr(sids) level = g_hash_table_ref(seeds);
	g_autoptr(sids) reached = sids_new();

	while (g_hash_table_size(level) > 0) {
		g_autoptr(GPtrArray) groups = find_local_parents(level, host->domain, error);

		if (groups == NULL)
			return false;
		g_hash_table_unref(level);
		level = sids_new();
		for (size_t i = 0; i < groups->len; i++) {
			if (sids_add(reached, groups->pdata[i]))
				sids_add(level, groups->pdata[i]);
			membership_add_group(membership, set, host, groups->pdata[i]);
		}
	}
	return true;
}

/*
 * Windows, unlike Samba, puts every user in the domain-local groups that hold a universal SID.
 * They count as former SIDs, which deny and never allow, since no Windows server has confirmed it.
 */
static bool membership_add_open_groups(struct membership *membership, const struct outline *host,
				       GError **error)
{
	g_autoptr(sids) universal = sids_new();

	sids_add(universal, TG_SID_EVERYONE);
	sids_add(universal, TG_SID_AUTHENTICATED_USERS);
	return host->is_samba ||
	       membership_climb(membership, membership->former, host, universal, error);
}

static bool membership_visit(struct membership *membership, const struct membership *carried,
			     const struct outline *host, enum admission admission, GError **error)
{
	sids_add(membership->logons, host->sid);
	return membership_climb(membership, membership->current, host, carried->current, error) &&
	       (admission != ADMISSION_WITH_HISTORY ||
		membership_climb(membership, membership->former, host, carried->former, error));
}

struct membership *membership_read(const GPtrArray *outlines, const struct outline *home,
				   const struct tg_ldap_entry *user, GError **error)
{
	g_autoptr(membership) carried = NULL;
	g_autoptr(membership) whole = membership_at_home(outlines, home, user, error);

	for (size_t i = 0; whole != NULL && i < outlines->len; i++) {
		const struct outline *host = outlines->pdata[i];
		enum admission admission = admission_judge(outlines, host, home);

		if ((host == home || admission != ADMISSION_NONE) &&
		    !membership_add_open_groups(whole, host, error))
			return NULL;
		if (host == home || admission == ADMISSION_NONE)
			continue;
		carried =
			carried ?: membership_abroad(outlines, home, user, whole->exported, error);
		if (carried == NULL || !membership_visit(whole, carried, host, admission, error))
			return NULL;
	}
	return g_steal_pointer(&whole);
}

static void append_principals(GArray *principals, sids *set, tg_principal (*of)(const char *sid))
{
	GHashTableIter iterator;
	void *sid;

	g_hash_table_iter_init(&iterator, set);
	while (g_hash_table_iter_next(&iterator, &sid, NULL)) {
		tg_principal principal = of(sid);

		g_array_append_val(principals, principal);
	}
}

GArray *membership_principals(const struct membership *membership)
{
	GArray *principals = g_array_new(FALSE, FALSE, sizeof(tg_principal));
	tg_principal universal[TG_UNIVERSAL_COUNT];

	tg_principal_universal(universal);
	g_array_append_vals(principals, universal, TG_UNIVERSAL_COUNT);
	append_principals(principals, membership->current, tg_principal_from_sid);
	append_principals(principals, membership->former, tg_principal_from_history);
	append_principals(principals, membership->logons, tg_principal_logon);
	append_principals(principals, membership->exported, tg_principal_from_exported);
	return principals;
}
