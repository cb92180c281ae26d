#pragma once

#include "access/tokens.h"

#include <trimgate/solr.h>

/* Sends changes to Solr in order, in batches, from a thread of its own. */
struct writer;

/* A change that Solr refused. The document's old version has been hidden or deleted. */
struct rejection {
	char *id;
	char *label;  /* as given with the change */
	char *reason; /* in Solr's words */
	bool stored;  /* Solr still has a document of this id */
};

struct writer *writer_new(const struct tg_solr_settings *settings);
void writer_free(struct writer *writer);

/* These block while Solr is behind. label names the document if it is rejected. */
void writer_add(struct writer *writer, const json_t *document, const char *label);
void writer_hide(struct writer *writer, const char *id);
void writer_delete(struct writer *writer, const char *id);

/* Whether there has been a change since the last commit. */
bool writer_is_dirty(const struct writer *writer);

/* Fails once a batch has failed for any other cause than a rejection. */
bool writer_check(struct writer *writer, GError **error);

/* Makes every change durable and visible. Returns the rejections since the last commit. */
GPtrArray *writer_commit(struct writer *writer, GError **error);
