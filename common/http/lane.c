#include "lane.h"

#include "reception.h"
#include "visitors.h"

#include <unistd.h>

enum {
	DEFAULT_MAX_HEADERS = 32 * 1024,
	/* Accepted beyond max_connections, to be told so. */
	SURPLUS_CONNECTIONS = 256,
};

struct lane {
	struct tg_server *server;
	struct tally *tally;
	struct request_home home;
	struct visitors visitors;
	struct MHD_Daemon *daemon;
	GThread *thread;
	size_t in_flight;
	bool stopping;
};

static void *lane_begin_request(void *data, const char *target, struct MHD_Connection *connection)
{
	struct lane *lane = data;

	visitor_await(visitor_of(connection));
	return request_new(&lane->home, connection, target);
}

static enum MHD_Result lane_screen(struct lane *lane, struct tg_request *request,
				   const char *method)
{
	struct visitor *visitor = visitor_of(request->connection);

	if (request->stage == REQUEST_NEW) {
		request->stage = REQUEST_SCREENING;
		g_strlcpy(request->method, method, sizeof(request->method));
		lane->in_flight++;
		reception_screen(lane->server, request, visitor_is_surplus(visitor));
	}
	if (request->answer != NULL || !request->admitted) {
		visitor_serve(visitor);
		return request_send_or_wait(request);
	}
	request->stage = REQUEST_RECEIVING;
	visitor_await(visitor);
	return MHD_YES;
}

/* Called when the headers are in, for each part of the body, at its end, and after each resume. */
static enum MHD_Result lane_advance_request(void *data, struct MHD_Connection *connection,
					    G_GNUC_UNUSED const char *url, const char *method,
					    G_GNUC_UNUSED const char *version, const char *upload,
					    size_t *upload_size, void **slot)
{
	struct lane *lane = data;
	struct tg_request *request = *slot;

	if (request->stage <= REQUEST_SCREENING)
		return lane_screen(lane, request, method);
	if (*upload_size > 0) {
		reception_take_body(lane->server, request, upload, *upload_size);
		*upload_size = 0;
		return MHD_YES;
	}
	if (request->stage == REQUEST_RECEIVING) {
		request->stage = REQUEST_HANDLED;
		visitor_serve(visitor_of(connection));
		if (lane->stopping)
			tg_request_add_header(request, "Connection", "close");
		reception_dispatch(lane->server, request);
	}
	return request_send_or_wait(request);
}

static void lane_end_request(void *data, struct MHD_Connection *connection, void **slot,
			     enum MHD_RequestTerminationCode reason)
{
	struct lane *lane = data;
	struct tg_request *request = g_steal_pointer(slot);

	if (request == NULL)
		return;
	if (request->stage != REQUEST_NEW) {
		lane->in_flight--;
		reception_finish(lane->server, lane->tally, request,
				 reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
	}
	visitor_await(visitor_of(connection));
	request_free(request);
}

static int lane_timeout(void *data)
{
	struct lane *lane = data;
	int ours = visitors_timeout(&lane->visitors);
	MHD_UNSIGNED_LONG_LONG theirs;

	if (lane->home.has_resumed || lane->visitors.has_lost_one)
		return 0;
	if (MHD_get_timeout(lane->daemon, &theirs) != MHD_YES)
		return ours;
	return ours < 0 ? (int)theirs : MIN(ours, (int)theirs);
}

static void lane_quit_if_drained(struct lane *lane)
{
	if (lane->stopping && lane->in_flight == 0)
		tg_loop_quit(lane->home.loop);
}

static void lane_serve(void *data)
{
	struct lane *lane = data;

	lane->home.has_resumed = lane->visitors.has_lost_one = false;
	MHD_run(lane->daemon);
	visitors_expire(&lane->visitors);
	lane_quit_if_drained(lane);
}

static void *lane_main(void *data)
{
	struct lane *lane = data;

	tg_loop_run(lane->home.loop);
	return NULL;
}

static struct MHD_Daemon *lane_start_daemon(struct lane *lane, int socket)
{
	const struct tg_server *server = lane->server;
	const struct tg_listener_settings *settings = server->settings;
	const struct MHD_OptionItem none[] = { { MHD_OPTION_END } };
	const struct MHD_OptionItem options[] = {
		{ MHD_OPTION_LISTEN_SOCKET, socket },
		{ MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)lane_begin_request, lane },
		{ MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)lane_end_request, lane },
		{ MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)visitors_notice, &lane->visitors },
		{ MHD_OPTION_CONNECTION_LIMIT, settings->max_connections + SURPLUS_CONNECTIONS },
		{ MHD_OPTION_CONNECTION_TIMEOUT, settings->client_timeout / G_TIME_SPAN_SECOND },
		{ MHD_OPTION_CONNECTION_MEMORY_LIMIT,
		  server->service.max_headers ?: DEFAULT_MAX_HEADERS },
		{ MHD_OPTION_SIGPIPE_HANDLED_BY_APP, true },
		{ MHD_OPTION_END },
	};

	return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME |
					(server->tls != NULL ? MHD_USE_TLS : 0),
				0, NULL, NULL, lane_advance_request, lane, MHD_OPTION_ARRAY,
				options, MHD_OPTION_ARRAY,
				server->tls != NULL ? tls_daemon_options() : none, MHD_OPTION_END);
}

struct lane *lane_start(struct tg_server *server, struct tally *tally, int socket)
{
	struct lane *lane = g_new0(struct lane, 1);

	lane->server = lane->visitors.server = server;
	lane->tally = tally;
	lane->home.loop = tg_loop_new();
	lane->daemon = lane_start_daemon(lane, socket);
	if (lane->daemon == NULL)
		g_error("libmicrohttpd did not start");

	int fd = MHD_get_daemon_info(lane->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;

	/* In this order, an answer from another server is passed on in the same turn. */
	lane->home.transfers = tg_transfers_new(lane->home.loop);
	tg_loop_add(lane->home.loop, &(struct tg_loop_part){ fd, lane_timeout, lane_serve, lane });
	lane->thread = g_thread_new("http", lane_main, lane);
	return lane;
}

static void lane_stop_accepting(void *data)
{
	struct lane *lane = data;

	close(MHD_quiesce_daemon(lane->daemon));
	lane->stopping = true;
	lane_quit_if_drained(lane);
}

void lane_drain(struct lane *lane)
{
	tg_loop_post(lane->home.loop, lane_stop_accepting, lane);
}

void lane_free(struct lane *lane)
{
	g_thread_join(lane->thread);
	MHD_stop_daemon(lane->daemon);
	tg_transfers_free(lane->home.transfers);
	tg_loop_free(lane->home.loop);
	g_free(lane);
}
