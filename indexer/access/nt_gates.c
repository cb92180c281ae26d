#include "nt_gates.h"

#include <trimgate/sid.h>

static void gate_add_sid(tg_gate *gate, const char *sid, bool allow,
			 const struct trustees *trustees)
{
	if (sid != NULL)
		trustee_append_to(trustees->find(sid, trustees->context), gate, allow);
}

static bool has_owner_rights_entry(const struct descriptor *descriptor)
{
	for (size_t i = 0; i < descriptor->aces->len; i++)
		if (g_str_equal(descriptor_ace(descriptor, i)->sid, SID_OWNER_RIGHTS))
			return true;
	return false;
}

tg_gate *nt_gate(const struct descriptor *descriptor, enum right right,
		 const struct trustees *trustees)
{
	tg_gate *gate = tg_gate_new();

	if (descriptor->is_null_dacl)
		gate_add_sid(gate, TG_SID_EVERYONE, true, trustees);
	if (right == RIGHT_READ_CONTROL && !has_owner_rights_entry(descriptor))
		gate_add_sid(gate, descriptor->owner, true, trustees);
	for (size_t i = 0; i < descriptor->aces->len; i++) {
		const struct ace *ace = descriptor_ace(descriptor, i);
		const char *sid =
			g_str_equal(ace->sid, SID_OWNER_RIGHTS) ? descriptor->owner : ace->sid;

		if ((ace->mask & right) != 0 && ace->effect != ACE_MAY_ALLOW)
			gate_add_sid(gate, sid, ace->effect == ACE_ALLOWS, trustees);
	}
	return gate;
}

void nt_gates_add_open(tg_gates *gates, const struct descriptor *descriptor,
		       const struct trustees *trustees)
{
	static const enum right needed[] = { RIGHT_READ_DATA, RIGHT_READ_EA, RIGHT_READ_CONTROL,
					     RIGHT_SYNCHRONIZE };

	for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
		g_autoptr(tg_gate) gate = nt_gate(descriptor, needed[i], trustees);

		tg_gates_add(gates, gate);
	}
}
