#pragma once

#include "question.h"

#include <trimgate/http_server.h>

/* Both answer /UserACLs with a non-empty array of struct identity. */
void answer_as_text(struct tg_request *request, const struct question *question,
		    const GPtrArray *identities);
void answer_as_json(struct tg_request *request, const GPtrArray *identities);
