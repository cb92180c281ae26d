#include "call.h"

enum {
	MAX_ANSWER = 1 << 30
};

struct tg_client {
	CURL *curl;
};

struct tg_client *tg_client_new(void)
{
	struct tg_client *client = g_new(struct tg_client, 1);

	client->curl = curl_easy_init();
	return client;
}

void tg_client_free(struct tg_client *client)
{
	if (client == NULL)
		return;
	curl_easy_cleanup(client->curl);
	g_free(client);
}

static size_t collect(char *bytes, G_GNUC_UNUSED size_t one, size_t length, void *data)
{
	GString *answer = data;

	if (answer->len + length > MAX_ANSWER)
		return 0;
	g_string_append_len(answer, bytes, length);
	return length;
}

GBytes *tg_client_call(struct tg_client *client, const struct tg_call *call, unsigned *status_out,
		       GError **error)
{
	g_autoptr(GString) answer = g_string_new(NULL);
	struct call_state state;

	call_prepare(client->curl, call, &state);
	curl_easy_setopt(client->curl, CURLOPT_WRITEFUNCTION, collect);
	curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, answer);

	CURLcode result = curl_easy_perform(client->curl);
	unsigned status = call_status(client->curl);

	curl_easy_reset(client->curl);
	if (!call_finish(&state, result, error))
		return NULL;
	*status_out = status;
	return g_string_free_to_bytes(g_steal_pointer(&answer));
}
