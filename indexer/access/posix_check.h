#pragma once

#include "check.h"

/*
 * Adds the check that the kernel below Samba makes for one right: by the entries that name the
 * user, else those of the user's groups, else Everyone's. It needs each SID's kind from trustees.
 */
void posix_check_add(check_list *checks, const struct descriptor *descriptor, enum right right,
		     trustee_table *trustees);
