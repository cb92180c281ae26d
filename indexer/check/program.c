#include "setup/installation.h"
#include "steps.h"

/* Returns the last line that a program logged, without its level. */
static const char *last_message(char *log)
{
	const char *line = strrchr(g_strchomp(log), '\n') ?: log;
	const char *level = strstr(line, "error: ");

	return level != NULL ? level + strlen("error: ") : log;
}

bool check_by_program(struct checkup *checkup, const char *step_name, const char *program,
		      const char *option, const char *success)
{
	struct tg_config *config = checkup->settings->config;
	struct step step = { &checkup->report, step_name, program };
	g_autofree char *name = g_strconcat("trimgate-", program, NULL);
	g_autofree char *path = installation_program(name);
	const char *const command[] = { path, "-c", tg_config_path(config), option, NULL };
	g_autoptr(GError) error = NULL;
	g_autofree char *log = NULL;
	int status = 0;

	if (path == NULL)
		return step_say(step, VERDICT_SKIPPED,
				"it is not installed here; run %s %s on its host", name, option);
	if (!tg_section_has(tg_config_section(config, program), "listen"))
		return step_say(step, VERDICT_SKIPPED,
				"[%s] sets no listen, so it does not run here", program);
	if (g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
			 &log, &status, &error) &&
	    !g_spawn_check_wait_status(status, &error) && log[0] != '\0')
		return step_say(step, VERDICT_FAILED, "%s", last_message(log));
	return step_end(step, error, success);
}
