#include "options.h"

void setup_options_clear(struct setup_options *options)
{
	g_free(options->directory_user);
	g_free(options->crawl_user);
	g_free(options->ca_file);
	g_free(options->solr);
}

GOptionEntry *setup_options_after(const GOptionEntry *others, struct setup_options *options)
{
	const GOptionEntry own[] = {
		{ "directory-user", 0, 0, G_OPTION_ARG_STRING, &options->directory_user,
		  "With init: the account that reads the directory", "NAME" },
		{ "crawl-user", 0, 0, G_OPTION_ARG_STRING, &options->crawl_user,
		  "With init: the account that reads the share", "NAME" },
		{ "ca-file", 0, 0, G_OPTION_ARG_FILENAME, &options->ca_file,
		  "With init: the CA of the controllers' certificates", "FILE" },
		{ "solr", 0, 0, G_OPTION_ARG_STRING, &options->solr, "With init: Solr's address",
		  "URL" },
		{ "shards", 0, 0, G_OPTION_ARG_INT, &options->shards,
		  "With setup: shards of a new SolrCloud collection", "N" },
		{ "replicas", 0, 0, G_OPTION_ARG_INT, &options->replicas,
		  "With setup: copies of each shard", "N" },
	};
	GArray *all = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));

	for (; others->long_name != NULL; others++)
		g_array_append_vals(all, others, 1);
	g_array_append_vals(all, own, G_N_ELEMENTS(own));
	return (GOptionEntry *)g_array_free(all, FALSE);
}
