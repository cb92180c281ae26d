#include "login.h"

#include <trimgate/error.h>
#include <trimgate/secret.h>

#include <string.h>

struct smb_login {
	char *user;
	char *password_file;
	tg_secret *password;
};

struct smb_login *smb_login_new(const struct smb_settings *settings, GError **error)
{
	tg_secret *password = tg_secret_read(settings->password_file, error);

	if (password == NULL)
		return NULL;

	struct smb_login login = { g_strdup(settings->user), g_strdup(settings->password_file),
				   password };

	return g_memdup2(&login, sizeof(login));
}

void smb_login_free(struct smb_login *login)
{
	if (login == NULL)
		return;
	tg_secret_free(login->password);
	g_free(login->password_file);
	g_free(login->user);
	g_free(login);
}

static void give_login(SMBCCTX *context, G_GNUC_UNUSED const char *server,
		       G_GNUC_UNUSED const char *share, char *domain, int domain_size, char *user,
		       int user_size, char *password, int password_size)
{
	const struct smb_login *login = smbc_getOptionUserData(context);
	const char *backslash = strchr(login->user, '\\');

	g_strlcpy(domain, login->user,
		  MIN(domain_size, backslash ? backslash - login->user + 1 : 1));
	g_strlcpy(user, backslash ? backslash + 1 : login->user, user_size);
	g_strlcpy(password, login->password, password_size);
}

void smb_login_attach(struct smb_login *login, SMBCCTX *context)
{
	smbc_setOptionUserData(context, login);
	smbc_setFunctionAuthDataWithContext(context, give_login);
	/* Or a wrong password would crawl whatever a guest may see. */
	smbc_setOptionNoAutoAnonymousLogin(context, true);
}

bool smb_login_renew(G_GNUC_UNUSED struct smb_login *login, G_GNUC_UNUSED GError **error)
{
	return true;
}

bool smb_login_fail_refused(const struct smb_login *login, const char *share, GError **error)
{
	return tg_fail(error, TG_ERROR_DENIED,
		       "%s refused %s; check user, the password in %s, and that this "
		       "account may read the share",
		       share, login->user, login->password_file);
}
