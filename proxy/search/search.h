#pragma once

#include "identity/users.h"
#include "trim/collection.h"

struct proxy {
	const struct proxy_settings *settings;
	struct users *users;
	struct collection *collection;
};

/* The proxy's HTTP interface. */
struct tg_service proxy_service(struct proxy *proxy);
