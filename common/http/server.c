#include "address.h"
#include "keyring.h"
#include "request.h"

#include <trimgate/error.h>
#include <trimgate/log.h>
#include <trimgate/program.h>

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	MAX_CONNECTIONS_PER_LOOP = 4096,
	IDLE_SECONDS = 60,
};

const struct tg_setting tg_listener_table[] = {
	{ TG_SETTING(tg_listener_settings, listen, TEXT), .required = true,
	  .check = address_check_listen },
	{ TG_SETTING(tg_listener_settings, key_file, PATH), .required = true },
	{ TG_SETTING(tg_listener_settings, trusted_networks, LIST),
	  .check = address_check_network },
	{ 0 },
};

/* One thread with its loop, its share of the clients and its connections to other servers. */
struct lane {
	struct tg_server *server;
	struct request_home home;
	struct MHD_Daemon *daemon;
	GThread *thread;
	size_t in_flight;
	bool stopping;
};

struct tg_server {
	struct tg_service service;
	struct keyring *keyring;
	size_t lane_count;
	struct lane lanes[];
};

static void answer_health(const struct tg_service *service, struct tg_request *request)
{
	bool healthy = service->is_healthy(service->context);
	/* The cause names our servers, and this caller has shown no key. */
	const char *text = healthy ? "ok\n" : "unavailable; the log has the cause\n";

	tg_request_reply(request, healthy ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE,
			 "text/plain", g_bytes_new_static(text, strlen(text)));
}

static bool is_health_check(const struct tg_request *request)
{
	return g_str_equal(request->path, "/health");
}

static void refuse_too_large(const struct tg_service *service, struct tg_request *request)
{
	g_autofree char *message =
		g_strdup_printf("the request's body is larger than %zu bytes", service->max_body);

	service->refuse(request, MHD_HTTP_CONTENT_TOO_LARGE, message);
}

/* Judges the headers, so that a refused request's body is never read. */
static void server_screen(const struct tg_server *server, struct tg_request *request)
{
	const struct tg_service *service = &server->service;
	const char *length = tg_request_header(request, "Content-Length");
	const struct sockaddr *caller =
		MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
			->client_addr;

	if (!is_health_check(request) &&
	    (service->is_open == NULL || !service->is_open(request->path, service->context)) &&
	    !keyring_admits(server->keyring, tg_request_header(request, "Authorization"), caller)) {
		tg_request_add_header(request, "WWW-Authenticate", "Basic realm=\"Trimgate\"");
		service->refuse(request, MHD_HTTP_UNAUTHORIZED,
				"send this service's key as a bearer token or a Basic password");
	} else if (length != NULL && g_ascii_strtoull(length, NULL, 10) > service->max_body) {
		refuse_too_large(service, request);
	}
}

static void lane_dispatch(struct lane *lane, struct tg_request *request)
{
	const struct tg_service *service = &lane->server->service;

	if (lane->stopping)
		tg_request_add_header(request, "Connection", "close");
	if (request->body_too_large)
		refuse_too_large(service, request);
	else if (is_health_check(request))
		answer_health(service, request);
	else
		service->handle(request, service->context);
}

static void *lane_begin_request(void *data, const char *target, struct MHD_Connection *connection)
{
	struct lane *lane = data;

	return request_new(&lane->home, connection, target);
}

static enum MHD_Result lane_advance_request(void *data,
					    G_GNUC_UNUSED struct MHD_Connection *connection,
					    G_GNUC_UNUSED const char *url, const char *method,
					    G_GNUC_UNUSED const char *version, const char *upload,
					    size_t *upload_size, void **slot)
{
	struct lane *lane = data;
	struct tg_request *request = *slot;

	if (request->stage == REQUEST_NEW) {
		request->stage = REQUEST_RECEIVING;
		request->method = method;
		server_screen(lane->server, request);
		return request->answer != NULL ? request_send_or_wait(request) : MHD_YES;
	}
	if (*upload_size > 0) {
		if (request->body->len + *upload_size > lane->server->service.max_body)
			request->body_too_large = true;
		else
			g_string_append_len(request->body, upload, *upload_size);
		*upload_size = 0;
		return MHD_YES;
	}
	if (request->stage == REQUEST_RECEIVING) {
		request->stage = REQUEST_HANDLED;
		lane->in_flight++;
		lane_dispatch(lane, request);
	}
	return request_send_or_wait(request);
}

static void lane_end_request(void *data, G_GNUC_UNUSED struct MHD_Connection *connection,
			     void **slot, G_GNUC_UNUSED enum MHD_RequestTerminationCode reason)
{
	struct lane *lane = data;
	struct tg_request *request = g_steal_pointer(slot);

	if (request == NULL)
		return;
	lane->in_flight -= request->stage == REQUEST_HANDLED;
	request_free(request);
}

static int lane_timeout(void *data)
{
	struct lane *lane = data;
	MHD_UNSIGNED_LONG_LONG milliseconds;

	if (lane->home.has_resumed)
		return 0;
	return MHD_get_timeout(lane->daemon, &milliseconds) == MHD_YES ? (int)milliseconds : -1;
}

static void lane_quit_if_drained(struct lane *lane)
{
	if (lane->stopping && lane->in_flight == 0)
		tg_loop_quit(lane->home.loop);
}

static void lane_serve(void *data)
{
	struct lane *lane = data;

	lane->home.has_resumed = false;
	MHD_run(lane->daemon);
	lane_quit_if_drained(lane);
}

static void *lane_main(void *data)
{
	struct lane *lane = data;

	tg_loop_run(lane->home.loop);
	return NULL;
}

static void lane_start(struct lane *lane, struct tg_server *server, int socket)
{
	lane->server = server;
	lane->home.loop = tg_loop_new();
	lane->daemon = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
					lane_advance_request, lane, MHD_OPTION_LISTEN_SOCKET,
					socket, MHD_OPTION_URI_LOG_CALLBACK, lane_begin_request,
					lane, MHD_OPTION_NOTIFY_COMPLETED, lane_end_request, lane,
					MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS_PER_LOOP,
					MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
					MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, MHD_OPTION_END);
	if (lane->daemon == NULL)
		g_error("libmicrohttpd did not start");

	int fd = MHD_get_daemon_info(lane->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;

	tg_loop_add(lane->home.loop, &(struct tg_loop_part){ fd, lane_timeout, lane_serve, lane });
	lane->home.transfers = tg_transfers_new(lane->home.loop);
	lane->thread = g_thread_new("http", lane_main, lane);
}

static void lane_drain(void *data)
{
	struct lane *lane = data;

	close(MHD_quiesce_daemon(lane->daemon));
	lane->stopping = true;
	lane_quit_if_drained(lane);
}

/* The usual soft limit of 1,024 would be spent on 500 clients. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

struct tg_server *tg_server_start(const struct tg_listener_settings *settings,
				  const struct tg_service *service, GError **error)
{
	size_t count = g_get_num_processors();
	g_autofree int *sockets = g_new(int, count);
	struct keyring *keyring = keyring_load(settings, error);

	if (keyring == NULL || !address_listen(settings->listen, sockets, count, error)) {
		keyring_free(keyring);
		return NULL;
	}
	struct tg_server *server = g_malloc0(sizeof(*server) + count * sizeof(struct lane));

	server->service = *service;
	server->keyring = keyring;
	server->lane_count = count;
	raise_descriptor_limit();
	for (size_t i = 0; i < count; i++)
		lane_start(&server->lanes[i], server, sockets[i]);
	tg_log(TG_LOG_INFO, "listening on %s", settings->listen);
	return server;
}

void tg_server_stop(struct tg_server *server)
{
	if (server == NULL)
		return;
	for (size_t i = 0; i < server->lane_count; i++)
		tg_loop_post(server->lanes[i].home.loop, lane_drain, &server->lanes[i]);
	for (size_t i = 0; i < server->lane_count; i++) {
		struct lane *lane = &server->lanes[i];

		g_thread_join(lane->thread);
		MHD_stop_daemon(lane->daemon);
		tg_transfers_free(lane->home.transfers);
		tg_loop_free(lane->home.loop);
	}
	keyring_free(server->keyring);
	g_free(server);
}

static bool server_reload(void *data, GError **error)
{
	const struct tg_service *service = &((struct tg_server *)data)->service;

	return service->reload == NULL || service->reload(service->context, error);
}

bool tg_server_run(const struct tg_listener_settings *settings, const struct tg_service *service,
		   GError **error)
{
	struct tg_server *server = tg_server_start(settings, service, error);

	if (server == NULL)
		return false;
	tg_program_serve(server_reload, server);
	tg_server_stop(server);
	return true;
}
