#pragma once

#include <trimgate/config.h>
#include <trimgate/form.h>
#include <trimgate/http_client.h>
#include <trimgate/program.h>

/* The keys that every listening program has in its section. */
struct tg_listener_settings {
	const char *listen;
	const char *key_file;
	const char *const *trusted_networks;
};

extern const struct tg_setting tg_listener_table[];

/*
 * A request lives until it is answered, even if its client leaves. Each gets exactly one
 * tg_request_reply() or tg_request_stream(), now or later, and is not touched afterwards.
 * Only tg_request_loop() may be called from another thread than the handler's.
 */
struct tg_request;

struct tg_service {
	/* Called on several threads, for callers with a key. */
	void (*handle)(struct tg_request *request, void *context);
	/* Answers in the service's own error format. */
	void (*refuse)(struct tg_request *request, unsigned status, const char *message);
	/* Judges GET /health, without blocking. */
	bool (*is_healthy)(void *context);
	/* Optional: whether a path needs no key, such as a static file or a sign-in form. */
	bool (*is_open)(const char *path, void *context);
	/* Optional: appends to GET /metrics, without blocking. See metrics.h. */
	void (*write_metrics)(GString *page, void *context);
	/* Optional: called at SIGHUP by tg_server_run(), while requests are being served. */
	tg_reload_fn reload;
	void *context;
	size_t max_body;
};

struct tg_server;

/* Serves on one event loop per core. */
struct tg_server *tg_server_start(const struct tg_listener_settings *settings,
				  const struct tg_service *service, GError **error);

/* Stops accepting, and waits until the requests in flight are answered. */
void tg_server_stop(struct tg_server *server);

/* Starts, serves by tg_program_serve(), and stops. Call tg_program_hold_signals() first. */
bool tg_server_run(const struct tg_listener_settings *settings, const struct tg_service *service,
		   GError **error);

const char *tg_request_method(const struct tg_request *request);

/* Both as the client sent them, still encoded. The query is "" if there is none. */
const char *tg_request_path(const struct tg_request *request);
const char *tg_request_query(const struct tg_request *request);

const char *tg_request_header(const struct tg_request *request, const char *name);
const GString *tg_request_body(const struct tg_request *request);

struct tg_loop *tg_request_loop(const struct tg_request *request);
struct tg_transfers *tg_request_transfers(const struct tg_request *request);

/* Adds a header to the coming answer. */
void tg_request_add_header(struct tg_request *request, const char *name, const char *value);

/* Takes over the reference to body. */
void tg_request_reply(struct tg_request *request, unsigned status, const char *content_type,
		      GBytes *body);

/* The HTTP status that reports this error. */
unsigned tg_status_of_error(const GError *error);

/* An answer whose body is sent as it is written. */
struct tg_stream;

/* writable is called when a write that met TG_FLOW_FULL is worth repeating. */
struct tg_stream *tg_request_stream(struct tg_request *request, unsigned status,
				    const char *content_type, tg_loop_fn writable, void *data);

enum tg_flow tg_stream_write(struct tg_stream *stream, const char *bytes, size_t length);

/* Releases the stream. If the body is not whole, the client sees the connection break. */
void tg_stream_end(struct tg_stream *stream, bool whole);
