#pragma once

#include "server.h"

/*
 * The open connections of one lane. libmicrohttpd's own timeout starts again with every byte, so
 * this module closes those that take too long over a whole request, and makes room for new ones.
 */
struct visitors {
	struct tg_server *server;
	GQueue awaited; /* those that we are waiting for, longest first */
	/* At its own limit libmicrohttpd stops accepting, and notices room only on its next run. */
	bool has_lost_one;
};

struct visitor;

/* The callback for MHD_OPTION_NOTIFY_CONNECTION, with a struct visitors. */
void visitors_notice(void *visitors, struct MHD_Connection *connection, void **slot,
		     enum MHD_ConnectionNotificationCode event);

/* Milliseconds until visitors_expire() has work, or -1. */
int visitors_timeout(const struct visitors *visitors);
void visitors_expire(struct visitors *visitors);

struct visitor *visitor_of(struct MHD_Connection *connection);

/* Starts the clock anew, or stops it while the next step is ours. */
void visitor_await(struct visitor *visitor);
void visitor_serve(struct visitor *visitor);

/* Whether it came when max_connections were open and none could be spared. */
bool visitor_is_surplus(const struct visitor *visitor);
