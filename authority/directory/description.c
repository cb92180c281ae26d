#include "description.h"

#include <trimgate/principal.h>

#include <string.h>

/* An object that the user is or holds. One from another forest also has a nameless stand-in. */
struct holder {
	struct tg_domain *domain;
	struct tg_ldap_entry *entry;
	char *sid;
	json_t *via; /* borrowed; for a named group alone */
};

struct description {
	GPtrArray *holders;
	GHashTable *by_dn;
	json_t *groups;
};

static void holder_free(void *data)
{
	struct holder *holder = data;

	tg_entry_free(holder->entry);
	g_free(holder->sid);
	g_free(holder);
}

static json_t *holder_token(const struct holder *holder)
{
	return json_string(tg_principal_text(tg_principal_from_sid(holder->sid)));
}

static struct holder *description_find(const struct description *description, GBytes *dn)
{
	g_autofree char *key = g_ascii_strdown(g_bytes_get_data(dn, NULL), -1);

	return g_hash_table_lookup(description->by_dn, key);
}

/* Returns the new group's empty "via". */
static json_t *description_add_group(struct description *description, tg_principal principal,
				     const char *name)
{
	json_t *via = json_array();

	json_array_append_new(description->groups,
			      json_pack("{ss so so}", "token", tg_principal_text(principal), "name",
					tg_json_text(name), "via", via));
	return via;
}

static bool description_name(struct description *description, struct holder *holder,
			     const struct tg_account *account, GError **error)
{
	const char *account_name = tg_entry_text(holder->entry, "sAMAccountName");

	if (account_name == NULL)
		return true;

	g_autofree char *name =
		g_strconcat(tg_domain_settings(holder->domain)->name, "\\", account_name, NULL);
	g_autofree char *former_name = g_strconcat("a former SID of ", name, NULL);
	g_autoptr(GPtrArray) former = tg_entry_sids(holder->entry, "sIDHistory", error);

	if (!g_str_equal(holder->sid, account->sid))
		holder->via = description_add_group(description, tg_principal_from_sid(holder->sid),
						    name);
	for (size_t i = 0; former != NULL && i < former->len; i++)
		json_array_append_new(
			description_add_group(description,
					      tg_principal_from_history(former->pdata[i]),
					      former_name),
			holder_token(holder));
	return former != NULL;
}

static bool description_gather(struct description *description, struct tg_domain *domain,
			       const struct tg_account *account, sids *held, GError **error)
{
	/* Asked for in ranges, as Windows would send it anyway past 1,500 values. */
	static const char *const attributes[] = {
		"objectSid",	  "sAMAccountName",	  "sIDHistory",
		"primaryGroupID", "memberOf;range=0-499", NULL
	};
	g_autoptr(GPtrArray) entries =
		sids_search(held, SID_AS_OBJECT, domain, "", attributes, error);

	for (size_t i = 0; entries != NULL && i < entries->len; i++) {
		struct holder *holder = g_new0(struct holder, 1);

		g_ptr_array_add(description->holders, holder);
		holder->domain = domain;
		holder->entry = g_steal_pointer(&entries->pdata[i]);
		holder->sid = tg_entry_sid(holder->entry, "objectSid", error);
		g_hash_table_insert(description->by_dn,
				    g_ascii_strdown(tg_entry_dn(holder->entry), -1), holder);
		if (holder->sid == NULL || !description_name(description, holder, account, error))
			return false;
	}
	return entries != NULL;
}

static void description_link_primary_group(struct description *description,
					   const struct holder *user)
{
	g_autofree char *sid =
		g_strdup_printf("%.*s-%s", (int)(strrchr(user->sid, '-') - user->sid), user->sid,
				tg_entry_text(user->entry, "primaryGroupID"));

	for (size_t i = 0; i < description->holders->len; i++) {
		const struct holder *group = description->holders->pdata[i];

		if (group->via != NULL && g_str_equal(group->sid, sid))
			json_array_append_new(group->via, holder_token(user));
	}
}

static void description_link_upwards(struct description *description, const struct holder *member)
{
	const GPtrArray *parents = tg_entry_values(member->entry, "memberOf");

	for (size_t i = 0; parents != NULL && i < parents->len; i++) {
		const struct holder *group = description_find(description, parents->pdata[i]);

		if (group != NULL && group->via != NULL)
			json_array_append_new(group->via, holder_token(member));
	}
	if (tg_entry_values(member->entry, "primaryGroupID") != NULL)
		description_link_primary_group(description, member);
}

/* memberOf omits groups in other domains, and a stand-in's may be closed to us. */
static bool description_link_downwards(struct description *description, const struct holder *group,
				       GError **error)
{
	static const char *const attributes[] = { "member", NULL };
	g_autoptr(tg_ldap_entry) entry =
		tg_domain_read(group->domain, tg_entry_dn(group->entry), attributes, error);
	const GPtrArray *members = entry != NULL ? tg_entry_values(entry, "member") : NULL;

	json_array_clear(group->via);
	for (size_t i = 0; members != NULL && i < members->len; i++) {
		const struct holder *member = description_find(description, members->pdata[i]);

		if (member != NULL)
			json_array_append_new(group->via, holder_token(member));
	}
	return entry != NULL;
}

static bool description_link(struct description *description, const struct tg_domain *home,
			     GError **error)
{
	for (size_t i = 0; i < description->holders->len; i++)
		description_link_upwards(description, description->holders->pdata[i]);
	for (size_t i = 0; i < description->holders->len; i++) {
		const struct holder *group = description->holders->pdata[i];

		if (group->via != NULL &&
		    (group->domain != home || json_array_size(group->via) == 0) &&
		    !description_link_downwards(description, group, error))
			return false;
	}
	return true;
}

json_t *description_read(const struct tg_directory *directory, const struct tg_account *account,
			 const struct membership *membership, GError **error)
{
	const GPtrArray *domains = tg_directory_domains(directory);
	g_autoptr(GPtrArray) holders = g_ptr_array_new_with_free_func(holder_free);
	g_autoptr(GHashTable) by_dn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(json_t) groups = json_array();
	struct description description = { holders, by_dn, groups };

	for (size_t i = 0; i < domains->len; i++)
		if (!description_gather(&description, domains->pdata[i], account,
					membership->current, error))
			return NULL;
	if (!description_link(&description, account->domain, error))
		return NULL;
	return json_pack("{s{ss so} sO}", "user", "token",
			 tg_principal_text(tg_principal_from_sid(account->sid)), "name",
			 tg_json_text(account->name), "groups", groups);
}
