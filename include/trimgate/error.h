#pragma once

#include <glib.h>
#include <stdbool.h>

#define TG_ERROR (g_quark_from_static_string("trimgate"))

/* The code tells the caller what to do; the message tells a person what happened. */
enum tg_error {
	TG_ERROR_FAILED,      /* nothing more specific is known */
	TG_ERROR_CONFIG,      /* the admin must change a setting */
	TG_ERROR_INVALID,     /* the input is malformed or unsafe; repeating it will not help */
	TG_ERROR_TOO_LARGE,   /* the input is past a stated limit */
	TG_ERROR_NOT_FOUND,   /* the other side answered that there is no such thing */
	TG_ERROR_DENIED,      /* the other side answered that this is not allowed */
	TG_ERROR_UNAVAILABLE, /* there was no answer; a later try may work */
	TG_ERROR_BUSY,	      /* the caller has too much under way; a later try may work */
};

/* Sets *error and returns false. */
bool tg_fail(GError **error, enum tg_error code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether error is set and has this code. */
bool tg_error_is(const GError *error, enum tg_error code);
