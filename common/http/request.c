#include "request.h"

#include <trimgate/error.h>

#include <string.h>

struct tg_request *request_new(struct request_home *home, struct MHD_Connection *connection,
			       const char *target)
{
	struct tg_request *request = g_new0(struct tg_request, 1);
	char *query = g_strdup(target);

	request->home = home;
	request->connection = connection;
	request->path = strsep(&query, "?");
	request->query = query ?: "";
	request->body = g_string_new(NULL);
	request->answer_headers = tg_form_new();
	return request;
}

void request_free(struct tg_request *request)
{
	g_clear_pointer(&request->answer, MHD_destroy_response);
	g_array_unref(request->answer_headers);
	g_string_free(request->body, TRUE);
	g_free(request->path);
	g_free(request);
}

const char *tg_request_method(const struct tg_request *request)
{
	return request->method;
}

const char *tg_request_path(const struct tg_request *request)
{
	return request->path;
}

const char *tg_request_query(const struct tg_request *request)
{
	return request->query;
}

const char *tg_request_header(const struct tg_request *request, const char *name)
{
	return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const GString *tg_request_body(const struct tg_request *request)
{
	return request->body;
}

struct tg_loop *tg_request_loop(const struct tg_request *request)
{
	return request->home->loop;
}

struct tg_transfers *tg_request_transfers(const struct tg_request *request)
{
	return request->home->transfers;
}

void tg_request_add_header(struct tg_request *request, const char *name, const char *value)
{
	tg_form_add(request->answer_headers, name, value);
}

void request_home_resume(struct request_home *home, struct MHD_Connection *connection)
{
	MHD_resume_connection(connection);
	home->has_resumed = true;
}

void request_answer(struct tg_request *request, unsigned status, const char *content_type,
		    struct MHD_Response *answer)
{
	g_assert(request->answer == NULL && answer != NULL);
	if (content_type != NULL)
		MHD_add_response_header(answer, "Content-Type", content_type);
	/* Every answer is for one caller, and permissions change. */
	MHD_add_response_header(answer, "Cache-Control", "no-store");
	MHD_add_response_header(answer, "X-Content-Type-Options", "nosniff");
	for (size_t i = 0; i < request->answer_headers->len; i++) {
		const struct tg_param *header = tg_form_param(request->answer_headers, i);

		MHD_add_response_header(answer, header->name, header->value);
	}
	request->status = status;
	request->answer = answer;
	if (request->suspended)
		request_home_resume(request->home, request->connection);
	request->suspended = false;
}

enum MHD_Result request_send_or_wait(struct tg_request *request)
{
	if (request->answer == NULL) {
		request->suspended = true;
		MHD_suspend_connection(request->connection);
		return MHD_YES;
	}
	/* libmicrohttpd may finish and free the request before the call returns. */
	struct MHD_Response *answer = g_steal_pointer(&request->answer);
	enum MHD_Result result = MHD_queue_response(request->connection, request->status, answer);

	MHD_destroy_response(answer);
	return result;
}

void tg_request_reply(struct tg_request *request, unsigned status, const char *content_type,
		      GBytes *body)
{
	size_t size;
	const void *bytes = g_bytes_get_data(body, &size);

	request_answer(
		request, status, content_type,
		MHD_create_response_from_buffer_with_free_callback_cls(
			size, (void *)bytes, (MHD_ContentReaderFreeCallback)g_bytes_unref, body));
}

unsigned tg_status_of_error(const GError *error)
{
	static const unsigned statuses[] = {
		[TG_ERROR_FAILED] = MHD_HTTP_INTERNAL_SERVER_ERROR,
		[TG_ERROR_CONFIG] = MHD_HTTP_SERVICE_UNAVAILABLE,
		[TG_ERROR_INVALID] = MHD_HTTP_BAD_REQUEST,
		[TG_ERROR_TOO_LARGE] = MHD_HTTP_CONTENT_TOO_LARGE,
		[TG_ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
		[TG_ERROR_DENIED] = MHD_HTTP_FORBIDDEN,
		[TG_ERROR_UNAVAILABLE] = MHD_HTTP_SERVICE_UNAVAILABLE,
	};

	return statuses[error->domain == TG_ERROR ? error->code : TG_ERROR_FAILED];
}
