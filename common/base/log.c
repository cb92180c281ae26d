#include <trimgate/log.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <syslog.h>

enum {
	MAX_MESSAGE = 8000
};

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

/* The test that systemd.exec(5) gives for $JOURNAL_STREAM. */
static bool is_journal_stream(void)
{
	struct stat status = { 0 };

	fstat(fileno(stderr), &status);

	g_autofree char *ours =
		g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);

	return g_strcmp0(g_getenv("JOURNAL_STREAM"), ours) == 0;
}

void tg_log(enum tg_log_level level, const char *format, ...)
{
	static const struct {
		const char *label;
		int priority;
	} levels[] = {
		[TG_LOG_ERROR] = { "error: ", LOG_ERR },
		[TG_LOG_WARNING] = { "warning: ", LOG_WARNING },
		[TG_LOG_INFO] = { "", LOG_INFO },
	};
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	/* journald would split a line of more than 48 KB, and an escape takes six bytes. */
	g_autofree char *start = g_strndup(message, MAX_MESSAGE);
	g_autofree char *printable = tg_printable(start);
	/* journald adds the name and the time itself, and reads the priority from the prefix. */
	g_autofree char *line =
		is_journal_stream() ? g_strdup_printf("<%d>%s\n", levels[level].priority, printable)
				    : g_strconcat(g_get_prgname() ?: "", ": ", levels[level].label,
						  printable, "\n", NULL);

	fputs(line, stderr);
}
