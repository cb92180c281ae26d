#include <trimgate/log.h>

#include <stdio.h>

char *tg_printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *out = g_string_new(NULL);

	for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		GUnicodeType type = g_unichar_type(character);

		if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
		    type == G_UNICODE_PARAGRAPH_SEPARATOR)
			g_string_append_printf(out, "\\u%04x", character);
		else
			g_string_append_unichar(out, character);
	}
	return g_string_free(out, FALSE);
}

void tg_log(enum tg_log_level level, const char *format, ...)
{
	static const char *const labels[] = {
		[TG_LOG_ERROR] = "error: ",
		[TG_LOG_WARNING] = "warning: ",
		[TG_LOG_INFO] = "",
	};
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *printable = tg_printable(message);
	g_autofree char *line =
		g_strconcat(g_get_prgname() ?: "", ": ", labels[level], printable, "\n", NULL);

	fputs(line, stderr);
}
