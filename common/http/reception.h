#pragma once

#include "request.h"
#include "server.h"

/* What every service does with a request: admit it, bound it, and serve /health and /metrics. */

/* Judges the headers, so that a refused request's body is never read. It may decide later. */
void reception_screen(struct tg_server *server, struct tg_request *request, bool is_surplus);

void reception_take_body(struct tg_server *server, struct tg_request *request, const char *bytes,
			 size_t length);

/* Has a whole request answered, now or later. */
void reception_dispatch(struct tg_server *server, struct tg_request *request);

/* Counts and reports a request that is over. */
void reception_finish(struct tg_server *server, struct tally *tally, struct tg_request *request,
		      bool delivered);
