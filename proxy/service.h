#pragma once

#include "search/search.h"

struct proxy {
	const struct proxy_settings *settings;
	struct users *users;
	struct searches *searches;
};

/* The proxy's HTTP interface. */
struct tg_service proxy_service(struct proxy *proxy);
