#include <trimgate/error.h>
#include <trimgate/log.h>
#include <trimgate/program.h>

#include <curl/curl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#define DEFAULT_CONFIG "/etc/trimgate/trimgate.conf"

char *tg_program_start(const struct tg_usage *usage, int *argc, char ***argv, GError **error)
{
	g_autofree char *path = NULL;
	gboolean version = FALSE;
	const GOptionEntry options[] = {
		{ "config", 'c', 0, G_OPTION_ARG_FILENAME, &path,
		  "Read this file in place of " DEFAULT_CONFIG, "FILE" },
		{ "version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version" },
		{ 0 },
	};
	g_autoptr(GOptionContext) context = g_option_context_new(usage->arguments);
	g_autoptr(GError) cause = NULL;

	/* Names are UTF-8 whatever the caller's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	signal(SIGPIPE, SIG_IGN);
	curl_global_init(CURL_GLOBAL_DEFAULT);

	g_option_context_set_summary(context, usage->summary);
	g_option_context_add_main_entries(context, options, NULL);
	if (usage->options != NULL)
		g_option_context_add_main_entries(context, usage->options, NULL);
	if (!g_option_context_parse(context, argc, argv, &cause)) {
		tg_fail(error, TG_ERROR_CONFIG, "%s; see --help", cause->message);
		return NULL;
	}
	if (version) {
		printf("%s %s\n", g_get_prgname(), TRIMGATE_VERSION);
		exit(TG_EXIT_DONE);
	}
	if (usage->arguments == NULL && *argc > 1) {
		tg_fail(error, TG_ERROR_CONFIG, "unexpected argument %s; see --help", (*argv)[1]);
		return NULL;
	}
	return g_strdup(path ?: DEFAULT_CONFIG);
}

enum tg_exit tg_program_finish(const GError *error)
{
	if (error == NULL)
		return TG_EXIT_DONE;
	tg_log(TG_LOG_ERROR, "%s", error->message);
	return tg_error_is(error, TG_ERROR_CONFIG) ? TG_EXIT_USAGE : TG_EXIT_FAILED;
}

static sigset_t handled_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGHUP);
	return signals;
}

void tg_program_hold_signals(void)
{
	sigset_t signals = handled_signals();

	pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

void tg_program_serve(tg_reload_fn reload, void *data)
{
	sigset_t signals = handled_signals();

	for (;;) {
		g_autoptr(GError) error = NULL;
		int received = 0;

		sd_notify(false, "READY=1");
		sigwait(&signals, &received);
		if (received != SIGHUP)
			break;
		sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" G_GINT64_FORMAT,
			   g_get_monotonic_time());
		if (reload(data, &error))
			tg_log(TG_LOG_INFO, "reloaded keys and certificates");
		else
			tg_log(TG_LOG_ERROR, "reloading: %s; what was read before stays in use",
			       error->message);
	}
	sd_notify(false, "STOPPING=1");
}
