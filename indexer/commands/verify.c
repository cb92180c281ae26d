#include "commands.h"

#include "source/share.h"
#include "verify/sample.h"
#include "verify/trial.h"

#include <trimgate/error.h>
#include <trimgate/log.h>

#include <stdio.h>

enum {
	MAX_SAMPLE = 100000
};

static bool verify_source(const struct invocation *invocation, const struct source_settings *source,
			  struct searcher *searcher, struct findings *findings, GError **error)
{
	const struct tg_solr_settings *solr_settings = &invocation->settings->solr;
	g_autoptr(tg_solr) solr = tg_solr_new(&solr_settings->peer, solr_settings->collection);
	g_autoptr(json_t) sample = sample_draw(solr, source->name, invocation->sample, error);

	for (char **pair = invocation->arguments; sample != NULL && *pair != NULL; pair += 2) {
		struct smb_settings login = share_settings_of(source)->own.smb;

		login.user = pair[0];
		login.password_file = pair[1];
		login.keytab = NULL;
		if (!trial_run(&login, searcher, sample, findings, error))
			return false;
	}
	return sample != NULL;
}

static void print_findings(const struct findings *findings)
{
	json_t *item;
	size_t i;

	json_array_foreach (findings->disagreements, i, item) {
		g_autofree char *user = tg_printable(tg_json_string(json_object_get(item, "user")));
		g_autofree char *path = tg_printable(tg_json_string(json_object_get(item, "path")));

		printf("%s %s: %s\n",
		       json_is_true(json_object_get(item, "found")) ? "SHOWN WRONGLY to"
								    : "hidden wrongly from",
		       user, path);
	}
	printf("Compared %zu pairs of a user and a file; %zu disagree.\n", findings->pairs,
	       json_array_size(findings->disagreements));
	if (findings->locked > 0)
		printf("Left out %zu whose file is locked.\n", findings->locked);
}

static bool check_usage(const struct invocation *invocation, GError **error)
{
	size_t count = g_strv_length(invocation->arguments);

	if (count == 0 || count % 2 != 0)
		return tg_fail(error, TG_ERROR_CONFIG,
			       "verify takes one or more test users, each followed by a file with "
			       "their password");
	return (invocation->sample > 0 && invocation->sample <= MAX_SAMPLE) ||
	       tg_fail(error, TG_ERROR_CONFIG, "--sample must be from 1 to %d", MAX_SAMPLE);
}

bool command_verify(const struct invocation *invocation, GError **error)
{
	const struct indexer_settings *settings = invocation->settings;
	g_autoptr(json_t) disagreements = json_array();
	struct findings findings = { .disagreements = disagreements };
	g_autoptr(searcher) frontend = check_usage(invocation, error)
					       ? searcher_new(settings->config, invocation->proxy,
							      settings->solr.collection, error)
					       : NULL;

	if (frontend == NULL)
		return false;
	for (size_t i = 0; i < settings->sources->len; i++)
		if (share_settings_of(settings->sources->pdata[i]) != NULL &&
		    !verify_source(invocation, settings->sources->pdata[i], frontend, &findings,
				   error))
			return false;

	g_autoptr(json_t) report =
		json_pack("{sI sI sO}", "pairs", (json_int_t)findings.pairs, "locked",
			  (json_int_t)findings.locked, "disagreements", disagreements);

	if (invocation->json)
		invocation_print_json(report);
	else
		print_findings(&findings);
	if (findings.pairs == 0)
		return tg_fail(error, TG_ERROR_FAILED,
			       "no file of any share is indexed, so nothing was verified");
	return json_array_size(disagreements) == 0 ||
	       tg_fail(error, TG_ERROR_FAILED,
		       "searches disagree with the file server; explain shows why");
}
