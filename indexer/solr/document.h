#pragma once

#include "access/tokens.h"

#include <stdint.h>

/* SOURCE:HASH. A source's name holds no colon, so no two sources can make the same id. */
char *document_id(const char *source, const char *key);

/* Makes a document of these fields. Any id, source, version or tokens among them are replaced. */
void document_complete(json_t *fields, const char *id, const char *source,
		       const struct tokens *tokens);

/* An atomic update that sets the tokens of a document, and fails if there is no such document. */
json_t *document_token_update(const char *id, const struct tokens *tokens);

/* A time in microseconds since 1970 as Solr spells it. NULL outside the years 1 to 9999. */
json_t *document_time(int64_t microseconds);
