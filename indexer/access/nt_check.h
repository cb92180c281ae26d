#pragma once

#include "check.h"

/* Adds the NT access check for one right (MS-DTYP 2.5.3.2). */
struct check *nt_check_add(check_list *checks, const struct descriptor *descriptor,
			   enum right right);

/* Adds the checks for opening a file to read it. That of RIGHT_READ_DATA comes first. */
void nt_check_add_open(check_list *checks, const struct descriptor *descriptor);
