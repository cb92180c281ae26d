#include "report.h"

#include <trimgate/log.h>

#include <stdio.h>

static const char *const verdict_words[] = {
	[VERDICT_OK] = "ok",
	[VERDICT_SKIPPED] = "skipped",
	[VERDICT_WARNING] = "warning",
	[VERDICT_FAILED] = "FAILED",
};

static void print_finding(struct step step, enum verdict verdict, const char *message)
{
	g_autofree char *line = g_strdup_printf("%-8s %-16s %s: %s", verdict_words[verdict],
						step.name, step.subject, message);
	g_autofree char *printable = tg_printable(line);

	puts(printable);
	fflush(stdout);
}

bool step_say(struct step step, enum verdict verdict, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *word = g_ascii_strdown(verdict_words[verdict], -1);

	step.report->failures += verdict == VERDICT_FAILED;
	if (step.report->gathered == NULL)
		print_finding(step, verdict, message);
	else
		json_array_append_new(step.report->gathered,
				      json_pack("{ss ss so so}", "step", step.name, "verdict", word,
						"subject", tg_json_text(step.subject), "message",
						tg_json_text(message)));
	return verdict != VERDICT_FAILED;
}

bool step_end(struct step step, const GError *error, const char *success)
{
	return step_say(step, error ? VERDICT_FAILED : VERDICT_OK, "%s",
			error ? error->message : success);
}
