#pragma once

#include "report.h"
#include "source/share.h"

/* The steps that need the server's RPC services. descriptors are those of some of its files. */
void check_share_access(struct report *report, const char *source, const struct share *share,
			const GPtrArray *descriptors);
