#include "commands.h"

#include "explain/report.h"
#include "explain/wording.h"

#include <trimgate/error.h>
#include <trimgate/log.h>

#include <stdio.h>

static void print_report(json_t *report, const struct subject *subject)
{
	g_auto(GStrv) lines = wording_lines(report, subject);

	for (char **line = lines; *line != NULL; line++) {
		g_autofree char *printable = tg_printable(*line);

		puts(printable);
	}
}

bool command_explain(const struct invocation *invocation, GError **error)
{
	if (g_strv_length(invocation->arguments) != 2)
		return tg_fail(error, TG_ERROR_CONFIG,
			       "explain takes a user and a path; see --help");

	g_autoptr(subject) user =
		subject_ask(invocation->settings->config, invocation->arguments[0], error);
	g_autoptr(json_t) report =
		user ? report_new(invocation->settings, user, invocation->arguments[1], error)
		     : NULL;

	if (report == NULL)
		return false;

	g_autofree char *summary = wording_summary(report);

	json_object_set_new(report, "summary", tg_json_text(summary));
	if (invocation->json)
		invocation_print_json(report);
	else
		print_report(report, user);
	return true;
}
