#pragma once

#include "descriptor.h"
#include "trustee.h"

/* The gate for one right, as the NT access check decides it (MS-DTYP 2.5.3.2). */
tg_gate *nt_gate(const struct descriptor *descriptor, enum right right,
		 const struct trustees *trustees);

/* Adds the gates for opening a file to read it. That of RIGHT_READ_DATA comes first. */
void nt_gates_add_open(tg_gates *gates, const struct descriptor *descriptor,
		       const struct trustees *trustees);
