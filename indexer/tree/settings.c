#include "pool.h"

const struct tg_setting tree_settings_table[] = {
	{ TG_SETTING(tree_settings, rules, GROUP), .group = rule_settings_table },
	{ TG_SETTING(tree_settings, workers, NUMBER), .min = 1, .max = POOL_MAX_WORKERS },
	{ 0 },
};
