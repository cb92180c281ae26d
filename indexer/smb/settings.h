#pragma once

#include <trimgate/config.h>

/* The keys of a source that say where its share is and how to log in. */
struct smb_settings {
	const char *url;
	const char *user; /* DOMAIN\name or name@domain */
	const char *password_file;
	const char *keytab; /* in place of the password */
	int64_t timeout;
};

extern const struct tg_setting smb_settings_table[];

/* How the settings travel to a child process. The result of unpacking borrows from packed. */
#define SMB_SETTINGS_TYPE "(ssayayx)"
GVariant *smb_settings_pack(const struct smb_settings *settings);
struct smb_settings smb_settings_unpack(GVariant *packed);
