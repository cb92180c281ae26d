#include "settings.h"

#include <trimgate/error.h>

static const char *const permissions_words[] = { "auto", "nt", "posix", NULL };

bool access_check_statement(const char *item, GError **error)
{
	return g_regex_match_simple("^[^:|]+:\\s*[^:|\\s][^:|]*(\\|\\s*[^:|\\s][^:|]*)*$", item, 0,
				    0) ||
	       tg_fail(error, TG_ERROR_CONFIG,
		       "must list items such as NAME: MEMBER | MEMBER or NAME: " NO_MEMBERS
		       ", not %s",
		       item);
}

const struct tg_setting access_settings_table[] = {
	{ TG_SETTING(access_settings, permissions, CHOICE), .choices = permissions_words },
	{ TG_SETTING(access_settings, share_users, LIST) },
	{ TG_SETTING(access_settings, share_denied_users, LIST) },
	{ TG_SETTING(access_settings, local_groups, LIST), .check = access_check_statement },
	{ TG_SETTING(access_settings, unix_accounts, LIST), .check = access_check_statement },
	{ 0 },
};
