#pragma once

#include "access/tokens.h"
#include "smb/location.h"

#include <stdint.h>

struct file {
	const char *source;
	const struct location *share;
	const char *path;
	uint64_t size;
	int64_t modified; /* microseconds since 1970 */
	const char *text; /* may be NULL */
};

/* SOURCE:HASH. A source's name holds no colon, so no two sources can make the same id. */
char *document_id(const char *source, const char *path);

json_t *document_new(const struct file *file, const struct tokens *tokens);
