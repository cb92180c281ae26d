#pragma once

#include <trimgate/solr.h>

/* Fails, naming the fix, unless the collection exists and can hold our documents safely. */
bool schema_check(const struct tg_solr_settings *settings, GError **error);

/* The same for a source's own fields: each must exist and survive an update of the tokens. */
bool schema_check_fields(const struct tg_solr_settings *settings, const char *const *names,
			 GError **error);
