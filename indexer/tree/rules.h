#pragma once

#include "volume.h"

#include <trimgate/config.h>

/* The keys of a source that say which files to leave out. */
struct rule_settings {
	const char *const *include;
	const char *const *exclude;
	bool default_excludes;
	int64_t max_size, max_age; /* 0 for no limit */
};

extern const struct tg_setting rule_settings_table[];

struct rules;

struct rules *rules_new(const struct rule_settings *settings, int64_t now);
void rules_free(struct rules *rules);

/* Returns why the entry with this key is left out, or NULL. Borrowed from rules. */
const char *rules_judge(const struct rules *rules, const char *key, const struct entry *entry);
