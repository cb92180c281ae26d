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

void trustee_append_to(const struct trustee *trustee, tg_gate *gate, bool allow)
{
	const GArray *principals = allow ? trustee->surely : trustee->possibly;

	for (size_t i = 0; i < principals->len; i++)
		tg_gate_append(gate, g_array_index(principals, tg_principal, i), allow);
}
