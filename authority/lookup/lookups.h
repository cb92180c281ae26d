#pragma once

#include "directory/directory.h"

#include <trimgate/loop.h>

/* Caches the directory's answers, and keeps its slow calls off the event loops. */
struct lookups;

/* identity is borrowed. */
typedef void (*lookup_fn)(const struct identity *identity, void *data);

struct lookups *lookups_new(struct directory *directory, const struct authority_settings *settings);
void lookups_free(struct lookups *lookups);

/* Calls done at once for a cached answer, and otherwise later on the loop's thread. */
void lookups_find(struct lookups *lookups, const char *name, bool with_names, struct tg_loop *loop,
		  lookup_fn done, void *data);
