#include "commands.h"

#include "crawl/report.h"

#include <trimgate/log.h>

#include <stdio.h>

/* There may be millions of troubles, so they are printed as they are read. */
struct printer {
	const struct source_settings *source;
	size_t printed;
};

static const struct trouble_query all_troubles = { .condition = -1, .limit = -1 };

static char *printable(json_t *object, const char *key)
{
	return tg_printable(json_string_value(json_object_get(object, key)) ?: "");
}

static void print_counts(const char *label, json_t *counts)
{
	const char *separator = "", *name;
	json_t *count;

	printf("  %-20s", label);
	json_object_foreach (counts, name, count) {
		if (json_integer_value(count) == 0 && separator[0] != '\0')
			continue;
		printf("%s%" JSON_INTEGER_FORMAT " %s", separator, json_integer_value(count), name);
		separator = ", ";
	}
	putchar('\n');
}

static void print_passes(json_t *report)
{
	json_t *unfinished = json_object_get(report, "unfinished_pass");
	json_t *age = json_object_get(report, "permission_age_seconds");
	json_int_t seconds = json_integer_value(age);

	printf("  %-20s%s\n", "Last complete pass",
	       json_string_value(tg_json_at(report, "last_complete_pass", "ended", NULL))
		       ?: "none");
	if (json_is_object(unfinished))
		printf("  %-20s%" JSON_INTEGER_FORMAT " of %" JSON_INTEGER_FORMAT
		       " files since %s\n",
		       "Unfinished pass",
		       json_integer_value(json_object_get(unfinished, "examined")),
		       json_integer_value(json_object_get(unfinished, "expected")),
		       json_string_value(json_object_get(unfinished, "started")));
	if (json_is_integer(age))
		printf("  %-20sthe oldest check was %dh %02dm %02ds ago\n", "Permissions",
		       (int)(seconds / 3600), (int)(seconds / 60 % 60), (int)(seconds % 60));
}

static void print_trouble(const struct trouble *trouble, void *data)
{
	const struct printer *printer = data;
	g_autoptr(json_t) report = report_trouble(printer->source, trouble);
	g_autofree char *path = printable(report, "path");
	g_autofree char *reason = printable(report, "reason");

	printf("  %-10s %s: %s\n", condition_name(trouble->condition), path, reason);
}

static void print_text(struct printer *printer, json_t *report, struct state *state)
{
	g_autofree char *path = printable(report, "path");
	g_autofree char *failure = printable(report, "error");

	printf("source %s: %s%s\n", printer->source->name, path,
	       json_is_true(json_object_get(report, "paused")) ? " (paused)" : "");
	print_counts("Files", json_object_get(report, "files"));
	print_counts("Folders", json_object_get(report, "folders"));
	print_passes(report);
	if (failure[0] != '\0')
		printf("  %-20s%s\n", "Last error", failure);
	troubles_list(state, &all_troubles, print_trouble, printer);
}

static void print_trouble_json(const struct trouble *trouble, void *data)
{
	struct printer *printer = data;
	g_autoptr(json_t) report = report_trouble(printer->source, trouble);

	fputs(printer->printed++ > 0 ? ",\n  " : "\n  ", stdout);
	json_dumpf(report, stdout, 0);
}

static void print_json(struct printer *printer, json_t *report, struct state *state)
{
	putchar('{');
	json_dumpf(report, stdout, JSON_EMBED);
	fputs(", \"problems\": [", stdout);
	troubles_list(state, &all_troubles, print_trouble_json, printer);
	fputs("]}", stdout);
}

static bool print_source(const struct invocation *invocation, const struct source_settings *source,
			 GError **error)
{
	const struct indexer_settings *settings = invocation->settings;
	g_autoptr(state) state = state_open_read_only(settings->state_dir, source->name, error);

	if (state == NULL)
		return false;

	g_autoptr(json_t) report = report_source(settings, source, state);

	(invocation->json ? print_json : print_text)(&(struct printer){ source }, report, state);
	return state_check(state, error);
}

bool command_status(const struct invocation *invocation, GError **error)
{
	g_autoptr(GPtrArray) sources = invocation_sources(invocation, error);

	if (sources == NULL)
		return false;
	fputs(invocation->json ? "{\"sources\": [\n" : "", stdout);
	for (size_t i = 0; i < sources->len; i++) {
		if (i > 0)
			fputs(invocation->json ? ",\n" : "\n", stdout);
		if (!print_source(invocation, sources->pdata[i], error))
			return false;
	}
	fputs(invocation->json ? "\n]}\n" : "", stdout);
	return true;
}
