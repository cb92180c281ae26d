#pragma once

#include <trimgate/config.h>

enum tg_exit {
	TG_EXIT_DONE = 0,
	TG_EXIT_FAILED = 1,
	TG_EXIT_USAGE = 2,
};

struct tg_usage {
	const char *arguments;	     /* as --help shows them; NULL when there are none */
	const char *summary;	     /* may have several lines */
	const GOptionEntry *options; /* beyond -c, --help and --version; may be NULL */
};

/*
 * Prepares the process, removes the options from the arguments and returns the path of the
 * configuration file. Exits after --help and --version.
 */
char *tg_program_start(const struct tg_usage *usage, int *argc, char ***argv, GError **error);

/* Logs the error, if there is one, and returns the exit status that it calls for. */
enum tg_exit tg_program_finish(const GError *error);

/* Call before starting any thread, so that only tg_program_serve() gets SIGTERM, SIGINT, SIGHUP. */
void tg_program_hold_signals(void);

/* Reads keys and certificates again. On failure the old ones must stay in use. */
typedef bool (*tg_reload_fn)(void *data, GError **error);

/*
 * Tells systemd that the program is ready, and returns at SIGTERM or SIGINT. Each SIGHUP until then
 * calls reload on this thread and logs the outcome.
 */
void tg_program_serve(tg_reload_fn reload, void *data);
