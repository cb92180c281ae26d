#include "relay.h"

#include "refusal.h"
#include "trim/filter.h"

#include <trimgate/json.h>

#include <string.h>

/* An answer up to this size is sent in one piece, which is cheaper than streaming it. */
enum {
	MAX_HELD = 64 * 1024
};

struct relay {
	struct tg_request *request; /* until it is answered */
	struct tg_transfer *transfer;
	GString *held;
	struct tg_stream *stream;
};

static void relay_resume(void *data)
{
	struct relay *relay = data;

	tg_transfer_resume(relay->transfer);
}

static enum tg_flow relay_take(struct tg_transfer *transfer, const char *bytes, size_t length,
			       void *context)
{
	struct relay *relay = context;

	if (relay->stream != NULL)
		return tg_stream_write(relay->stream, bytes, length);
	if (relay->held->len <= MAX_HELD)
		g_string_append_len(relay->held, bytes, length);
	if (relay->held->len <= MAX_HELD || tg_transfer_status(transfer) != 200)
		return TG_FLOW_TAKEN;
	relay->stream = tg_request_stream(g_steal_pointer(&relay->request), 200,
					  tg_transfer_header(transfer, "Content-Type"),
					  relay_resume, relay);
	return tg_stream_write(relay->stream, relay->held->str, relay->held->len);
}

/* Solr's own error may echo parameters and carries a stack trace, so only its message is kept. */
static void relay_refuse(struct relay *relay, unsigned status)
{
	g_autoptr(json_t) answer = json_loadb(relay->held->str, relay->held->len, 0, NULL);
	const char *message = json_string_value(tg_json_at(answer, "error", "msg", NULL));
	g_autofree char *plain = g_strdup_printf("Solr answered with status %u", status);

	if (status != 400 || message == NULL || strstr(message, "_token_") != NULL ||
	    strstr(message, FILTER_PARAM_PREFIX) != NULL)
		message = plain;
	refuse(relay->request, status == 400 || status == 500 ? status : 503, message);
}

static void relay_finish(struct tg_transfer *transfer, const GError *error, void *context)
{
	struct relay *relay = context;

	if (relay->stream != NULL)
		tg_stream_end(relay->stream, error == NULL);
	else if (error != NULL)
		refuse_with_error(relay->request, error);
	else if (tg_transfer_status(transfer) != 200)
		relay_refuse(relay, tg_transfer_status(transfer));
	else
		tg_request_reply(relay->request, 200, tg_transfer_header(transfer, "Content-Type"),
				 g_string_free_to_bytes(g_steal_pointer(&relay->held)));
	if (relay->held != NULL)
		g_string_free(relay->held, TRUE);
	g_free(relay);
}

void relay_start(struct tg_request *request, const struct tg_call *call)
{
	static const struct tg_receiver receiver = { relay_take, relay_finish };
	struct relay *relay = g_new0(struct relay, 1);

	relay->request = request;
	relay->held = g_string_new(NULL);
	relay->transfer = tg_transfer_start(tg_request_transfers(request), call, &receiver, relay);
}
