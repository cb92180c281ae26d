#pragma once

#include "daemon/daemon.h"

/* Serves the admin API until SIGTERM, and has SIGHUP reload the daemon. */
bool admin_serve(struct daemon *daemon, const struct tg_listener_settings *listener,
		 GError **error);
