#include <trimgate/error.h>

bool tg_fail(GError **error, enum tg_error code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(TG_ERROR, code, format, arguments));
	va_end(arguments);
	return false;
}

bool tg_error_is(const GError *error, enum tg_error code)
{
	return g_error_matches(error, TG_ERROR, code);
}
