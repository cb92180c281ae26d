#pragma once

/* What an authority says of a user. Only the first comes with usable tokens. */
enum tg_user_status {
	TG_USER_AUTHORIZED,
	TG_USER_NOT_FOUND,
	TG_USER_UNAUTHORIZED, /* disabled, expired or locked */
	TG_USER_UNREACHABLE,
	TG_USER_STATUS_COUNT,
};

/* The word that starts a status line in ManifoldCF's format. */
static inline const char *tg_user_status_word(enum tg_user_status status)
{
	static const char *const words[TG_USER_STATUS_COUNT] = {
		"AUTHORIZED",
		"USERNOTFOUND",
		"UNAUTHORIZED",
		"UNREACHABLEAUTHORITY",
	};

	return words[status];
}

enum {
	TG_MAX_USER_NAME = 1024
};
