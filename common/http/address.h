#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/socket.h>

/* Settings' checks: HOST:PORT, and ADDRESS or ADDRESS/BITS. */
bool address_check_listen(const char *text, GError **error);
bool address_check_network(const char *text, GError **error);

/*
 * Opens count listening sockets on one address, among which the kernel spreads connections.
 * Fails if any other program listens there.
 */
bool address_listen(const char *text, int *fds_out, size_t count, GError **error);

/* Whether a HOST:PORT to listen on, or a URL's host, can be reached from this machine alone. */
bool address_listen_is_loopback(const char *text);
bool address_host_is_loopback(const char *host);

char *address_text(const struct sockaddr *address);

bool address_is_in_network(const struct sockaddr *address, const char *network);
