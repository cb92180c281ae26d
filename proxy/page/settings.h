#pragma once

#include <trimgate/config.h>

enum password_sign_in {
	PASSWORD_SIGN_IN_AUTO,
	PASSWORD_SIGN_IN_YES,
	PASSWORD_SIGN_IN_NO,
};

/* The keys of [proxy] that concern the search page. */
struct page_settings {
	bool search_page;
	enum password_sign_in password_sign_in;
	int64_t session_time;
	const char *session_key_file;
};

extern const struct tg_setting page_settings_table[];

/* Without a key of their own, sessions use the one secret that all proxies and no frontend have. */
bool page_settings_default_key(struct page_settings *settings, struct tg_config *config,
			       GError **error);
