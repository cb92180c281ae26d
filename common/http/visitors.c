#include "visitors.h"

/* A connection that has been silent for less is probably about to send its request. */
#define SPARE_AFTER G_TIME_SPAN_SECOND

struct visitor {
	GList link; /* its data is set while it is awaited */
	struct visitors *visitors;
	int socket;
	int64_t awaited_since;
	bool surplus, dismissed;
	struct certificate *certificate;
};

void visitor_serve(struct visitor *visitor)
{
	if (g_steal_pointer(&visitor->link.data) != NULL)
		g_queue_unlink(&visitor->visitors->awaited, &visitor->link);
}

void visitor_await(struct visitor *visitor)
{
	visitor_serve(visitor);
	visitor->link.data = visitor;
	visitor->awaited_since = g_get_monotonic_time();
	g_queue_push_tail_link(&visitor->visitors->awaited, &visitor->link);
}

static bool visitors_are_too_many(const struct visitors *visitors)
{
	return visitors->server->connections > visitors->server->settings->max_connections;
}

int visitors_timeout(const struct visitors *visitors)
{
	if (visitors->awaited.head == NULL)
		return -1;

	const struct visitor *oldest = visitors->awaited.head->data;
	int64_t patience = visitors_are_too_many(visitors)
				   ? SPARE_AFTER
				   : visitors->server->settings->client_timeout;

	return tg_loop_milliseconds_until(oldest->awaited_since + patience);
}

static void visitor_dismiss(struct visitor *visitor)
{
	visitor_serve(visitor);
	visitor->visitors->server->connections -= !visitor->dismissed;
	visitor->dismissed = true;
}

void visitors_expire(struct visitors *visitors)
{
	while (visitors_timeout(visitors) == 0) {
		struct visitor *oldest = visitors->awaited.head->data;

		visitor_dismiss(oldest);
		/* libmicrohttpd then cleans up as if the client had left. */
		shutdown(oldest->socket, SHUT_RDWR);
	}
}

static struct visitor *visitor_new(struct visitors *visitors, struct MHD_Connection *connection)
{
	struct tg_server *server = visitors->server;
	struct visitor *visitor = g_new0(struct visitor, 1);

	visitor->visitors = visitors;
	visitor->socket =
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
	server->connections++;
	visitors_expire(visitors);
	visitor->surplus = visitors_are_too_many(visitors);
	if (server->tls != NULL)
		visitor->certificate = tls_secure(server->tls, connection);
	visitor_await(visitor);
	return visitor;
}

static void visitor_free(struct visitor *visitor)
{
	visitor_dismiss(visitor);
	visitor->visitors->has_lost_one = true;
	g_clear_pointer(&visitor->certificate, certificate_release);
	g_free(visitor);
}

void visitors_notice(void *visitors, struct MHD_Connection *connection, void **slot,
		     enum MHD_ConnectionNotificationCode event)
{
	if (event == MHD_CONNECTION_NOTIFY_STARTED)
		*slot = visitor_new(visitors, connection);
	else
		visitor_free(*slot);
}

struct visitor *visitor_of(struct MHD_Connection *connection)
{
	return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
		->socket_context;
}

bool visitor_is_surplus(const struct visitor *visitor)
{
	return visitor->surplus;
}
