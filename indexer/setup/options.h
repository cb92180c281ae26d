#pragma once

#include <glib.h>

/* The command-line options of init and setup. Each is NULL or 0 unless given. */
typedef struct setup_options {
	char *directory_user, *crawl_user;
	char *ca_file;
	char *solr;
	int shards, replicas;
} setup_options;

void setup_options_clear(struct setup_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setup_options, setup_options_clear)

/* Returns a new table: the others, then the entries that fill options. */
GOptionEntry *setup_options_after(const GOptionEntry *others, struct setup_options *options);
