#pragma once

#include "items.h"

/* The items that are not plainly indexed, each with its reason. */

struct trouble {
	const char *key; /* for an orphan, its id */
	bool is_orphan;
	bool is_folder;
	enum condition condition;
	const char *reason;
};

struct trouble_query {
	int condition;	  /* or -1 for any */
	const char *text; /* that the key or the reason holds, in any ASCII case; or NULL */
	int64_t offset;
	int64_t limit; /* or -1 for none */
};

typedef void (*trouble_fn)(const struct trouble *trouble, void *data);

/* In the order of their conditions, and then by folder and name. */
void troubles_list(struct state *state, const struct trouble_query *query, trouble_fn found,
		   void *data);

/* Ignores offset and limit. */
int64_t troubles_count(struct state *state, const struct trouble_query *query);

typedef void (*reason_fn)(enum condition condition, const char *reason, int64_t count, void *data);

/* The commonest reason comes first. Ignores offset. */
void troubles_tally(struct state *state, const struct trouble_query *query, reason_fn found,
		    void *data);
