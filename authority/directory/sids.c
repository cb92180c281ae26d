#include "sids.h"

#include <trimgate/sid.h>

#include <string.h>

enum {
	SIDS_PER_SEARCH = 200
};

sids *sids_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

bool sids_add(sids *set, const char *sid)
{
	return !g_hash_table_contains(set, sid) && g_hash_table_add(set, g_strdup(sid));
}

void sids_add_all(sids *set, const GPtrArray *more)
{
	for (size_t i = 0; more != NULL && i < more->len; i++)
		sids_add(set, more->pdata[i]);
}

static void filter_append_sid(GString *filter, enum sid_role role, const char *sid)
{
	if (role == SID_AS_MEMBER) {
		/* This form of DN also reaches other domains' accounts (MS-ADTS 3.1.1.3.1.2.4). */
		g_autofree char *dn = g_strdup_printf("<SID=%s>", sid);

		tg_filter_append(filter, "member", dn, strlen(dn));
	} else {
		g_autoptr(GBytes) bytes = tg_sid_encode(sid);

		tg_filter_append(filter, "objectSid", g_bytes_get_data(bytes, NULL),
				 g_bytes_get_size(bytes));
	}
}

GPtrArray *sids_search(sids *set, enum sid_role role, struct tg_domain *domain,
		       const char *condition, const char *const *attributes, GError **error)
{
	g_autoptr(GPtrArray) entries =
		g_ptr_array_new_with_free_func((GDestroyNotify)tg_entry_free);
	unsigned count = 0;
	g_autofree const char **texts = (const char **)g_hash_table_get_keys_as_array(set, &count);

	for (size_t start = 0; start < count; start += SIDS_PER_SEARCH) {
		g_autoptr(GString) filter = g_string_new("(&(|");

		for (size_t i = start; i < MIN(count, start + SIDS_PER_SEARCH); i++)
			filter_append_sid(filter, role, texts[i]);
		g_string_append_printf(filter, ")%s)", condition);

		struct tg_search search = { NULL, TG_SEARCH_MANY, filter->str, attributes };
		GPtrArray *found = tg_domain_search(domain, &search, error);

		if (found == NULL)
			return NULL;
		g_ptr_array_extend_and_steal(entries, found);
	}
	return g_steal_pointer(&entries);
}
