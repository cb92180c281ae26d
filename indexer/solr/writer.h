#pragma once

#include <trimgate/solr.h>

/* Replaces one source's documents, sending them in batches from a thread of its own. */
struct writer;

struct writer *writer_new(const struct tg_solr_settings *settings, const char *source,
			  GError **error);
void writer_free(struct writer *writer);

/* Blocks while Solr is behind. */
void writer_add(struct writer *writer, const json_t *document);

/* Fails once a batch has failed. */
bool writer_check(struct writer *writer, GError **error);

/* Sends the rest, deletes the source's documents that were not added again, and commits. */
bool writer_finish(struct writer *writer, GError **error);
