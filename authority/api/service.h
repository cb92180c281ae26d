#pragma once

#include "lookup/lookups.h"

struct authority {
	struct directory *directory;
	struct lookups *lookups;
};

/* The authority's HTTP interface. */
struct tg_service authority_service(struct authority *authority);
