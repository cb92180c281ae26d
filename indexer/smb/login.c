#include "login.h"

#include "ticket.h"

#include <trimgate/error.h>
#include <trimgate/secret.h>

#include <string.h>

struct smb_login {
	char *user;
	char *secret_file;
	tg_secret *password; /* or a ticket */
	struct ticket *ticket;
	SMBCCTX *context;
};

struct smb_login *smb_login_new(const struct smb_settings *settings, GError **error)
{
	g_autoptr(smb_login) login = g_new0(struct smb_login, 1);

	login->user = g_strdup(settings->user);
	login->secret_file = g_strdup(settings->password_file ?: settings->keytab_file);
	if ((settings->password_file == NULL) == (settings->keytab_file == NULL))
		tg_fail(error, TG_ERROR_CONFIG, "set either password_file or keytab_file");
	else if (settings->password_file != NULL)
		login->password = tg_secret_read(settings->password_file, error);
	else
		login->ticket = ticket_new(settings->user, settings->keytab_file, error);
	return login->password != NULL || login->ticket != NULL ? g_steal_pointer(&login) : NULL;
}

void smb_login_free(struct smb_login *login)
{
	if (login == NULL)
		return;
	ticket_free(login->ticket);
	tg_secret_free(login->password);
	g_free(login->secret_file);
	g_free(login->user);
	g_free(login);
}

const char *smb_login_user(const struct smb_login *login)
{
	return login->user;
}

const char *smb_login_password(const struct smb_login *login)
{
	return login->password;
}

static void give_login(SMBCCTX *context, G_GNUC_UNUSED const char *server,
		       G_GNUC_UNUSED const char *share, char *domain, int domain_size, char *user,
		       int user_size, char *password, int password_size)
{
	const struct smb_login *login = smbc_getOptionUserData(context);
	const char *backslash = strchr(login->user, '\\');
	int domain_length = backslash != NULL ? backslash - login->user : 0;

	g_strlcpy(domain, login->user, MIN(domain_size, domain_length + 1));
	g_strlcpy(user, backslash != NULL ? backslash + 1 : login->user, user_size);
	g_strlcpy(password, login->password ?: "", password_size);
}

void smb_login_attach(struct smb_login *login, SMBCCTX *context)
{
	login->context = context;
	smbc_setOptionUserData(context, login);
	smbc_setFunctionAuthDataWithContext(context, give_login);
	/* Or a wrong password would crawl whatever a guest may see. */
	smbc_setOptionNoAutoAnonymousLogin(context, true);
	smbc_setOptionUseKerberos(context, login->ticket != NULL);
	smbc_setOptionFallbackAfterKerberos(context, false);
	smbc_setOptionUseCCache(context, login->ticket != NULL);
}

bool smb_login_renew(struct smb_login *login, GError **error)
{
	if (login->ticket == NULL || !ticket_is_stale(login->ticket))
		return true;
	if (!ticket_renew(login->ticket, error))
		return false;
	/* A server ends each session when the ticket that opened it expires. */
	if (login->context != NULL)
		smbc_getFunctionPurgeCachedServers(login->context)(login->context);
	return true;
}

bool smb_login_fail_refused(const struct smb_login *login, const char *share, GError **error)
{
	return tg_fail(
		error, TG_ERROR_DENIED,
		"%s refused %s; check user, the %s in %s, and that this account may read the share",
		share, login->user, login->ticket != NULL ? "key" : "password", login->secret_file);
}
