#pragma once

#include "authority.h"

/* The authority's HTTP interface. */
struct tg_service authority_service(struct authority *authority);
