#include "reply.h"

void reply_text(struct tg_request *request, unsigned status, GString *text)
{
	tg_request_reply(request, status, "text/plain; charset=UTF-8",
			 g_string_free_to_bytes(text));
}

void reply_refusal(struct tg_request *request, unsigned status, const char *message)
{
	reply_text(request, status, g_string_append_c(g_string_new(message), '\n'));
}
