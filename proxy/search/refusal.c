#include "refusal.h"

#include <trimgate/json.h>

void refuse(struct tg_request *request, unsigned status, const char *message)
{
	g_autoptr(json_t) answer =
		json_pack("{s{si si} s{so si}}", "responseHeader", "status", status, "QTime", 0,
			  "error", "msg", tg_json_text(message), "code", status);

	tg_request_reply(request, status, "application/json; charset=UTF-8", tg_json_dump(answer));
}

void refuse_with_error(struct tg_request *request, const GError *error)
{
	refuse(request, tg_status_of_error(error), error->message);
}
