#pragma once

#include "lookup/identity.h"
#include "settings.h"

/* Resolves user names in the configured domains. Thread-safe. */
struct directory;

struct directory *directory_open(const GPtrArray *domain_settings, GError **error);
void directory_close(struct directory *directory);

bool directory_is_healthy(struct directory *directory);

/* Blocks. Any failure on the way gives TG_USER_UNREACHABLE, never a shorter list. */
struct identity *directory_resolve(struct directory *directory, const char *name, bool with_names);
