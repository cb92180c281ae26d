#pragma once

#include "descriptor.h"
#include "trustee.h"

/*
 * The gate for one right, as the kernel below Samba decides it: by the entries that name the user,
 * else those of the user's groups, else Everyone's.
 */
tg_gate *posix_gate(const struct descriptor *descriptor, enum right right,
		    const struct trustees *trustees);

/* Where a deny follows an allow, Samba stores the ACL but does not tell the kernel. */
bool posix_is_mapped(const struct descriptor *descriptor);
