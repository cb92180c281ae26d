#include "diagnosis.h"

#include "explain/exposure.h"
#include "explain/subject.h"

#include <trimgate/error.h>

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MAX_COMMAND_SECONDS = 300
};

static const char *require(const struct admin_call *call, const char *name, GError **error)
{
	const char *value = tg_form_get(call->parameters, name);

	if (tg_form_count(call->parameters, name) == 1 && value[0] != '\0')
		return value;
	tg_fail(error, TG_ERROR_INVALID, "send the parameter %s, once", name);
	return NULL;
}

static void limit_command(G_GNUC_UNUSED void *unused)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	alarm(MAX_COMMAND_SECONDS);
}

/* In a process of its own, since libsmbclient is not thread-safe. The arguments may be NULL. */
static json_t *run_command(const struct admin_call *call, const char *command, const char *first,
			   const char *second, GError **error)
{
	const char *config = tg_config_path(call->crew->config);
	const char *argv[] = { "/proc/self/exe", g_get_prgname(), "-c",	  config, "--json", "--",
			       command,		 first,		  second, NULL };
	g_autofree char *output = NULL, *complaint = NULL;
	int status = 0;

	if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_FILE_AND_ARGV_ZERO, limit_command,
			  NULL, &output, &complaint, &status, error))
		return NULL;

	/* A check that finds faults exits with 1, and still has an answer. */
	json_t *answer = json_loads(output, 0, NULL);

	if (answer == NULL && WIFSIGNALED(status))
		tg_fail(error, TG_ERROR_UNAVAILABLE, "%s was stopped: %s", command,
			g_strsignal(WTERMSIG(status)));
	else if (answer == NULL)
		tg_fail(error,
			WEXITSTATUS(status) == TG_EXIT_USAGE ? TG_ERROR_INVALID
							     : TG_ERROR_UNAVAILABLE,
			"%s", g_strchomp(complaint));
	return answer;
}

json_t *admin_check(const struct admin_call *call, GError **error)
{
	return run_command(call, "check", NULL, NULL, error);
}

json_t *admin_explain(const struct admin_call *call, GError **error)
{
	const char *user = require(call, "user", error);
	const char *path = user != NULL ? require(call, "path", error) : NULL;

	return path != NULL ? run_command(call, "explain", user, path, error) : NULL;
}

static struct subject *ask_about_user(const struct admin_call *call, GError **error)
{
	const char *name = require(call, "user", error);

	return name != NULL ? subject_ask(call->crew->config, name, error) : NULL;
}

json_t *admin_user(const struct admin_call *call, GError **error)
{
	g_autoptr(subject) user = ask_about_user(call, error);

	return user != NULL ? json_incref(user->answer) : NULL;
}

json_t *admin_exposure(const struct admin_call *call, GError **error)
{
	const struct tg_solr_settings *solr = &call->crew->settings->solr;

	if (tg_form_get(call->parameters, "user") == NULL)
		return exposure_report(solr, NULL, error);

	g_autoptr(subject) user = ask_about_user(call, error);

	if (user != NULL && user->holdings == NULL)
		tg_fail(error, TG_ERROR_NOT_FOUND, "this user is unknown or cannot log on");
	else if (user != NULL)
		return exposure_report(solr, user->holdings, error);
	return NULL;
}
