#pragma once

#include <trimgate/http_server.h>

/* Both answer in plain text. reply_text() takes over text. */
void reply_text(struct tg_request *request, unsigned status, GString *text);
void reply_refusal(struct tg_request *request, unsigned status, const char *message);
