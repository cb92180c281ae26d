#pragma once

#include <trimgate/config.h>

struct config_line {
	const char *key; /* in lower case */
	const char *value;
	int number;
};

struct tg_section {
	struct tg_config *config;
	const char *kind;
	const char *name; /* NULL for a kind that takes none */
	int line;	  /* 0 if the file lacks the section */
	GArray *lines;	  /* struct config_line */
};

const struct config_line *section_find(const struct tg_section *section, const char *key);

/* Takes over memory, to free it with the configuration, and returns it. */
void *config_keep(struct tg_config *config, void *memory);
