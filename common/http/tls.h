#pragma once

#include <trimgate/http_server.h>

#include <microhttpd.h>

/* A listener's certificate, which can be replaced while it serves. Thread-safe. */
struct tls;

/* It starts without a certificate. settings must outlive the result. */
struct tls *tls_new(const struct tg_listener_settings *settings);
void tls_free(struct tls *tls);

/* Reads the files. On failure the certificate stays as it was. */
bool tls_load(struct tls *tls, GError **error);

/* What a daemon that uses this module must be started with. */
const struct MHD_OptionItem *tls_daemon_options(void);

/* Gives a new connection the current certificate, to be released when it has closed. */
struct certificate *tls_secure(struct tls *tls, struct MHD_Connection *connection);
void certificate_release(struct certificate *certificate);
