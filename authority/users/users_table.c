#include "users_table.h"

#include <trimgate/csv.h>
#include <trimgate/user_status.h>

#include <string.h>

enum {
	MAX_USERS = 1000000,
	MAX_TOKENS_PER_USER = 10000,
	MAX_TOKEN = 1024,
};

struct users_table {
	GHashTable *users; /* name_key() to a GArray of tg_principal */
};

static char *name_key(const char *name)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *lower = g_utf8_strdown(valid, -1);

	return g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
}

/* A user's rows add up. */
static GArray *users_table_claim(struct users_table *table, const char *name)
{
	g_autofree char *key = name_key(name);
	GArray *principals = g_hash_table_lookup(table->users, key);

	if (principals == NULL) {
		principals = g_array_new(FALSE, FALSE, sizeof(tg_principal));
		g_hash_table_insert(table->users, g_steal_pointer(&key), principals);
	}
	return principals;
}

static bool users_table_add(struct users_table *table, const char *group, const struct tg_csv *csv,
			    const char *const *row, GError **error)
{
	g_autofree char *name = g_strstrip(g_strdup(row[tg_csv_column(csv, "user")]));
	g_auto(GStrv) tokens = g_strsplit(row[tg_csv_column(csv, "tokens")], "|", -1);

	if (name[0] == '\0' || strlen(name) > TG_MAX_USER_NAME)
		return tg_csv_fail(csv, error, "user must have 1 to %d bytes", TG_MAX_USER_NAME);

	GArray *principals = users_table_claim(table, name);

	for (char **token = tokens; *token != NULL; token++) {
		if (*g_strstrip(*token) == '\0')
			continue;
		if (strlen(*token) > MAX_TOKEN || principals->len >= MAX_TOKENS_PER_USER)
			return tg_csv_fail(csv, error,
					   "a user may have %d tokens of up to %d bytes",
					   MAX_TOKENS_PER_USER, MAX_TOKEN);

		tg_principal principal = tg_principal_new(group, *token);

		g_array_append_val(principals, principal);
	}
	return g_hash_table_size(table->users) <= MAX_USERS ||
	       tg_csv_fail(csv, error, "there are more than %d users", MAX_USERS);
}

static bool users_table_fill(struct users_table *table, const struct users_settings *settings,
			     GError **error)
{
	static const char *const columns[] = { "user", "tokens", NULL };
	g_autoptr(tg_csv) csv = tg_csv_open(settings->file, columns, error);
	const char *const *row = NULL;

	while (csv != NULL && tg_csv_next(csv, &row, error)) {
		if (row == NULL)
			return true;
		if (!users_table_add(table, settings->group, csv, row, error))
			return false;
	}
	return false;
}

struct users_table *users_table_read(const struct users_settings *settings, GError **error)
{
	struct users_table *table = g_new(struct users_table, 1);

	table->users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					     (GDestroyNotify)g_array_unref);
	if (!users_table_fill(table, settings, error))
		g_clear_pointer(&table, users_table_free);
	return table;
}

void users_table_free(struct users_table *table)
{
	if (table == NULL)
		return;
	g_hash_table_unref(table->users);
	g_free(table);
}

bool users_table_collect(const struct users_table *table, const char *name, GArray *principals)
{
	g_autofree char *key = name_key(name);
	const GArray *listed = g_hash_table_lookup(table->users, key);

	if (listed != NULL)
		g_array_append_vals(principals, listed->data, listed->len);
	return listed != NULL;
}
