#pragma once

#include <trimgate/gates.h>

#define SID_OWNER_RIGHTS "S-1-3-4"

/* Who holds one SID on one server. Where that cannot be known, the two lists differ. */
struct trustee {
	GArray *surely;	  /* tg_principal: whoever holds one of these holds the SID */
	GArray *possibly; /* tg_principal: whoever holds none of these does not */
	bool may_be_user, may_be_group;
};

/* Held by nobody until principals are added. */
struct trustee *trustee_new(void);
void trustee_free(struct trustee *trustee);

void trustee_add(struct trustee *trustee, tg_principal principal);
void trustee_add_possible(struct trustee *trustee, tg_principal principal);

/* Appends the trustee's entries: what is not sure never allows and always denies. */
void trustee_append_to(const struct trustee *trustee, tg_gate *gate, bool allow);

/* How the gate builders learn about SIDs. find never fails, and keeps what it returns. */
struct trustees {
	const struct trustee *(*find)(const char *sid, void *context);
	void *context;
};
