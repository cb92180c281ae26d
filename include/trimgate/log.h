#pragma once

#include <glib.h>

enum tg_log_level {
	TG_LOG_ERROR,
	TG_LOG_WARNING,
	TG_LOG_INFO,
};

/* Writes exactly one line to standard error, whatever the arguments hold. Thread-safe. */
void tg_log(enum tg_log_level level, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns valid UTF-8 with control characters escaped, fit for a terminal or one log line. */
char *tg_printable(const char *text);
