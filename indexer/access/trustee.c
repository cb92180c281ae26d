#include "trustee.h"

struct trustee *trustee_new(void)
{
	struct trustee trustee = {
		.surely = g_array_new(FALSE, FALSE, sizeof(tg_principal)),
		.possibly = g_array_new(FALSE, FALSE, sizeof(tg_principal)),
		.may_be_user = true,
		.may_be_group = true,
	};

	return g_memdup2(&trustee, sizeof(trustee));
}

void trustee_free(struct trustee *trustee)
{
	if (trustee == NULL)
		return;
	g_array_unref(trustee->surely);
	g_array_unref(trustee->possibly);
	g_free(trustee);
}

void trustee_add(struct trustee *trustee, tg_principal principal)
{
	g_array_append_val(trustee->surely, principal);
	trustee_add_possible(trustee, principal);
}

void trustee_add_possible(struct trustee *trustee, tg_principal principal)
{
	g_array_append_val(trustee->possibly, principal);
}

void trustee_add_member(struct trustee *group, const struct trustee *member, bool is_sure)
{
	if (is_sure)
		g_array_append_vals(group->surely, member->surely->data, member->surely->len);
	g_array_append_vals(group->possibly, member->possibly->data, member->possibly->len);
	group->is_open_ended |= member->is_open_ended;
}

trustee_table *trustee_table_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)trustee_free);
}

const struct trustee *trustee_table_find(trustee_table *table, const char *sid)
{
	static GArray none;
	static const struct trustee unknown = { &none, &none, true, true, true };

	return g_hash_table_lookup(table, sid) ?: &unknown;
}
