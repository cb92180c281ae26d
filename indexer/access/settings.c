#include "settings.h"

static const char *const permissions_words[] = { "auto", "nt", "posix", NULL };

const struct tg_setting access_settings_table[] = {
	{ TG_SETTING(access_settings, permissions, CHOICE), .choices = permissions_words },
	{ TG_SETTING(access_settings, share_users, LIST) },
	{ TG_SETTING(access_settings, share_denied_users, LIST) },
	{ 0 },
};
