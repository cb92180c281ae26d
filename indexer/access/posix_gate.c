#include "posix_gate.h"

#include <trimgate/sid.h>

/* In the order of the gate. A SID of unknown kind takes the place that grants least. */
enum rank {
	USER_REFUSED,
	USER_GRANTED,
	GROUP_GRANTED,
	GROUP_REFUSED,
	EVERYONE_GRANTED,
	RANK_COUNT,
};

bool posix_is_mapped(const struct descriptor *descriptor)
{
	bool allowed = false;

	for (size_t i = 0; i < descriptor->aces->len; i++) {
		if (descriptor_ace(descriptor, i)->effect == ACE_ALLOWS)
			allowed = true;
		else if (allowed || descriptor_ace(descriptor, i)->effect != ACE_DENIES)
			return false;
	}
	return true;
}

static enum rank rank_of(const char *sid, const struct trustee *trustee, bool granted)
{
	if (g_str_equal(sid, TG_SID_EVERYONE))
		return granted ? EVERYONE_GRANTED : RANK_COUNT;
	if (granted)
		return trustee->may_be_group ? GROUP_GRANTED : USER_GRANTED;
	return trustee->may_be_user ? USER_REFUSED : GROUP_REFUSED;
}

tg_gate *posix_gate(const struct descriptor *descriptor, enum right right,
		    const struct trustees *trustees)
{
	g_autoptr(GHashTable) granted = g_hash_table_new(NULL, NULL);
	tg_gate *gate = tg_gate_new();

	if (!posix_is_mapped(descriptor))
		return gate;
	for (size_t i = descriptor->aces->len; i-- > 0;) {
		const struct ace *ace = descriptor_ace(descriptor, i);

		if (ace->mask & right)
			g_hash_table_insert(granted, (char *)ace->sid,
					    GINT_TO_POINTER(ace->effect == ACE_ALLOWS));
	}
	for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
		for (size_t i = 0; i < descriptor->aces->len; i++) {
			const char *sid = descriptor_ace(descriptor, i)->sid;
			const struct trustee *trustee = trustees->find(sid, trustees->context);
			bool allow = g_hash_table_lookup(granted, sid) != NULL;

			if (rank_of(sid, trustee, allow) == rank)
				trustee_append_to(trustee, gate, allow);
		}
	}
	return gate;
}
