#pragma once

#include <glib.h>
#include <stdbool.h>

/* GVariant messages, or errors in their place, over a stream socket between two processes. */

/* Consumes a floating reference. */
bool channel_send(int fd, GVariant *message, GError **error);
bool channel_send_error(int fd, const GError *failure, GError **error);

/*
 * Returns the next message, which must be of this type, or fails with the error that was sent.
 * *broken_out is set if the other side has gone, sent nonsense or timed out.
 */
GVariant *channel_receive(int fd, const char *type, bool *broken_out, GError **error);
