#pragma once

#include "job.h"
#include "spool.h"

/* The rows that name what has changed or gone, kept in spools under the text of their pk. */

/* Equal for rows that name the same row of the entity. */
char *key_of_row(const struct entity *entity, const json_t *row);

/* Adds the rows of one of the entity's statements, which may be NULL. */
bool keys_collect(struct job *job, const struct entity *entity, const struct statement *statement,
		  struct spool *keys, GError **error);

/* Adds the rows of deltaQuery, and those that changes in nested entities lead to. */
bool keys_collect_changed(struct job *job, const struct entity *entity, struct spool *keys,
			  GError **error);

/* Runs one statement for a JSON array of key rows. scope is ready to bind it with. */
typedef bool (*batch_fn)(const struct statement *statement, const struct scope *scope,
			 const json_t *rows, void *data, GError **error);

/* Goes through the keys, as many at a time as the statement allows. space names their rows. */
bool keys_in_batches(struct spool *keys, const struct keyed_statement *keyed, const char *space,
		     const struct scope *outer, batch_fn run, void *data, GError **error);
