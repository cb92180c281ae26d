#pragma once

#include "settings.h"

/* The proxy's parts, and its HTTP interface to them. */
struct proxy;

/* settings must outlive the result. */
struct proxy *proxy_open(const struct proxy_settings *settings, GError **error);
void proxy_close(struct proxy *proxy);

struct tg_service proxy_service(struct proxy *proxy);
