#include "accounts.h"

#include "access/settings.h"
#include "access/sid_class.h"
#include "host.h"

#include <trimgate/error.h>
#include <trimgate/intern.h>
#include <trimgate/log.h>
#include <trimgate/sid.h>

#include <string.h>

/* Lower numbers are those of services, whose names mean nothing in a directory. */
enum {
	FIRST_PERSONAL_UID = 1000
};

/* How Samba spells Unix accounts, so that unix_accounts reads the same for shares and folders. */
static const struct spelling {
	const char *name, *sid;
} spellings[] = {
	[GRANTEE_USER] = { "Unix User\\", "S-1-22-1-" },
	[GRANTEE_GROUP] = { "Unix Group\\", "S-1-22-2-" },
};

struct accounts {
	const struct local_settings *settings;
	struct host *host;
	trustee_table *trustees;
};

static const char *unix_sid(enum grantee grantee, uint32_t id)
{
	char sid[32];

	g_snprintf(sid, sizeof(sid), "%s%u", spellings[grantee].sid, id);
	return tg_intern(sid);
}

/* Returns the entry for this key, which is new if *is_new_out says so. */
static struct trustee *accounts_entry(struct accounts *accounts, const char *key, bool *is_new_out)
{
	struct trustee *trustee = g_hash_table_lookup(accounts->trustees, key);

	*is_new_out = trustee == NULL;
	if (trustee == NULL)
		g_hash_table_insert(accounts->trustees, (char *)key, trustee = trustee_new());
	return trustee;
}

static void trustee_add_sid(struct trustee *trustee, const char *sid)
{
	static const struct server_facts no_server = { .own_sid = "", .domain_sid = "" };
	enum sid_class class = sid_classify(sid, &no_server);

	if (class == SID_UNIVERSAL || class == SID_DOMAIN)
		trustee_add(trustee, tg_principal_from_sid(sid));
	else
		trustee->is_open_ended = true;
	if (class == SID_DOMAIN)
		trustee_add_possible(trustee, tg_principal_from_history(sid));
}

static bool accounts_look_up(struct accounts *accounts, const char *name, enum tg_account_kind kind,
			     struct trustee *trustee, GError **error)
{
	if (tg_sid_is_valid(name)) {
		trustee_add_sid(trustee, name);
		return true;
	}
	g_autoptr(GError) cause = NULL;
	g_autoptr(tg_account) account =
		tg_directory_find(accounts->settings->directory, name, kind, &cause);

	if (account != NULL) {
		trustee_add_sid(trustee, account->sid);
		return true;
	}
	trustee->is_open_ended = true;
	if (!tg_error_is(cause, TG_ERROR_NOT_FOUND))
		return tg_fail(error, TG_ERROR_UNAVAILABLE, "looking up %s: %s", name,
			       cause->message);
	tg_log(TG_LOG_WARNING, "%s lets nobody in and keeps everyone out: %s", name,
	       cause->message);
	return true;
}

/* A local account may share its name with someone else's in the directory. */
static bool accounts_trust_name(const struct accounts *accounts, const char *name)
{
	return name != NULL && (accounts->settings->match_names || strpbrk(name, "\\@") != NULL);
}

static const struct trustee *accounts_find(struct accounts *accounts, enum grantee grantee,
					   uint32_t id, GError **error);

static bool accounts_map_members(struct accounts *accounts, const GPtrArray *members,
				 struct trustee *group, GError **error)
{
	group->is_open_ended = !host_is_self_contained(accounts->host);
	for (size_t i = 0; i < members->len; i++) {
		int64_t uid;

		if (!host_id(GRANTEE_USER, members->pdata[i], &uid, error))
			return false;
		if (uid < 0)
			continue;

		const struct trustee *member = accounts_find(accounts, GRANTEE_USER, uid, error);

		if (member == NULL)
			return false;
		trustee_add_member(group, member, true);
	}
	return true;
}

static bool accounts_map(struct accounts *accounts, enum grantee grantee, uint32_t id,
			 struct trustee *trustee, GError **error)
{
	bool is_user = grantee == GRANTEE_USER;
	const GPtrArray *members = is_user ? NULL : host_members(accounts->host, id);
	g_autofree char *name = NULL;

	if (members != NULL)
		return accounts_map_members(accounts, members, trustee, error);
	/* Nobody searches as root, and nothing is denied to it. */
	if (is_user && id == 0)
		return true;
	if (!host_name(grantee, id, &name, error))
		return false;
	trustee->is_open_ended =
		!accounts_trust_name(accounts, name) || (is_user && id < FIRST_PERSONAL_UID);
	return trustee->is_open_ended ||
	       accounts_look_up(accounts, name,
				is_user ? TG_ACCOUNT_USER : TG_ACCOUNT_USER_OR_GROUP, trustee,
				error);
}

static const struct trustee *accounts_find(struct accounts *accounts, enum grantee grantee,
					   uint32_t id, GError **error)
{
	const char *sid = unix_sid(grantee, id);
	bool is_new;
	struct trustee *trustee = accounts_entry(accounts, sid, &is_new);

	if (!is_new || accounts_map(accounts, grantee, id, trustee, error))
		return trustee;
	g_hash_table_remove(accounts->trustees, sid);
	return NULL;
}

/* Returns what follows the spelling that a statement starts with, or NULL. */
static const char *skip_spelling(const char *text, enum grantee *grantee_out)
{
	for (enum grantee grantee = GRANTEE_USER; grantee <= GRANTEE_GROUP; grantee++) {
		const struct spelling *spelling = &spellings[grantee];
		const char *start = text[0] == 'S' ? spelling->sid : spelling->name;

		*grantee_out = grantee;
		if (g_ascii_strncasecmp(text, start, strlen(start)) == 0)
			return text + strlen(start);
	}
	return NULL;
}

bool accounts_check_statement(const char *item, GError **error)
{
	enum grantee grantee;

	if (skip_spelling(item, &grantee) != NULL)
		return access_check_statement(item, error);
	return tg_fail(error, TG_ERROR_CONFIG,
		       "items must start with Unix User\\NAME or Unix Group\\NAME, unlike %s",
		       item);
}

/* "Unix Group\staff: MEMBER | MEMBER", whose form the settings have checked. */
static bool accounts_take_statement(struct accounts *accounts, const char *statement,
				    GError **error)
{
	enum grantee grantee;
	g_auto(GStrv) names = g_strsplit_set(skip_spelling(statement, &grantee), ":|", -1);
	int64_t id;
	bool is_new;

	if (!g_ascii_string_to_signed(g_strstrip(names[0]), 10, 0, UINT32_MAX, &id, NULL) &&
	    !host_id(grantee, names[0], &id, error))
		return false;
	if (id < 0) {
		tg_log(TG_LOG_WARNING, "unix_accounts names %s, which this machine does not know",
		       names[0]);
		return true;
	}
	struct trustee *trustee = accounts_entry(accounts, unix_sid(grantee, id), &is_new);

	for (char **name = names + 1; *name != NULL; name++)
		if (g_ascii_strcasecmp(g_strstrip(*name), NO_MEMBERS) != 0 &&
		    !accounts_look_up(accounts, *name, TG_ACCOUNT_USER_OR_GROUP, trustee, error))
			return false;
	return true;
}

struct accounts *accounts_new(const struct local_settings *settings, GError **error)
{
	struct accounts *accounts = g_new(struct accounts, 1);

	*accounts = (struct accounts){ settings, host_new(error), trustee_table_new() };

	bool ready = accounts->host != NULL;

	for (const char *const *item = settings->unix_accounts; ready && item && *item; item++)
		ready = accounts_take_statement(accounts, *item, error);
	if (!ready)
		g_clear_pointer(&accounts, accounts_free);
	return accounts;
}

void accounts_free(struct accounts *accounts)
{
	if (accounts == NULL)
		return;
	g_hash_table_unref(accounts->trustees);
	host_free(accounts->host);
	g_free(accounts);
}

bool accounts_add_grant(struct accounts *accounts, struct check *check, const struct grant *grant,
			GError **error)
{
	enum ace_effect effect = grant->allow ? ACE_ALLOWS : ACE_DENIES;

	if (grant->grantee == GRANTEE_OTHERS)
		return accounts_add_name(accounts, check, TG_SID_EVERYONE, effect, error);
	check_add_step(check, unix_sid(grant->grantee, grant->id), effect);
	return accounts_find(accounts, grant->grantee, grant->id, error) != NULL;
}

bool accounts_add_name(struct accounts *accounts, struct check *check, const char *directory_name,
		       enum ace_effect effect, GError **error)
{
	bool is_new;
	struct trustee *trustee = accounts_entry(accounts, tg_intern(directory_name), &is_new);

	check_add_step(check, directory_name, effect);
	return !is_new ||
	       accounts_look_up(accounts, directory_name, TG_ACCOUNT_USER_OR_GROUP, trustee, error);
}

trustee_table *accounts_trustees(const struct accounts *accounts)
{
	return accounts->trustees;
}
