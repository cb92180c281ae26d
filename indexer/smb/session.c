#include "session.h"

#include "location.h"
#include "login.h"

#include <trimgate/error.h>

#include <errno.h>
#include <fcntl.h>
#include <libsmbclient.h>
#include <string.h>
#include <unistd.h>

enum {
	/* The text of the largest descriptor, 64 KB of entries, is a third of this. */
	BUFFER_SIZE = 1 << 20,
	ATTRIBUTE_DIRECTORY = 0x10,
	ATTRIBUTE_REPARSE_POINT = 0x400,
};

struct smb_session {
	SMBCCTX *context;
	struct location *location;
	struct smb_login *login;
	char *buffer;
};

static bool fail_with_errno(GError **error, const char *doing)
{
	int number = errno;
	enum tg_error code = TG_ERROR_UNAVAILABLE;

	if (number == EACCES || number == EPERM)
		code = TG_ERROR_DENIED;
	else if (number == ENOENT || number == ENOTDIR)
		code = TG_ERROR_NOT_FOUND;
	else if (number == EBUSY)
		code = TG_ERROR_FAILED;
	return tg_fail(error, code, "%s: %s", doing, g_strerror(number));
}

static void discard_log(G_GNUC_UNUSED void *data, G_GNUC_UNUSED int level,
			G_GNUC_UNUSED const char *message)
{
}

static bool session_connect(struct smb_session *session, const struct smb_settings *settings,
			    GError **error)
{
	const struct location *place = session->location;
	g_autofree char *root = location_url(place, "");
	SMBCCTX *context = session->context = smbc_new_context();
	struct stat unused;

	smb_login_attach(session->login, context);
	smbc_setLogCallback(context, NULL, discard_log);
	smbc_setTimeout(context, settings->timeout / G_TIME_SPAN_MILLISECOND);
	smbc_setPort(context, 445);
	if (smbc_init_context(context) == NULL)
		return fail_with_errno(error, "starting libsmbclient");
	if (smbc_getFunctionStat(context)(context, root, &unused) == 0)
		return true;
	if (errno == EACCES || errno == EPERM)
		return smb_login_fail_refused(session->login, root, error);
	if (errno == ENOENT || errno == ENODEV)
		return tg_fail(error, TG_ERROR_NOT_FOUND, "%s has no share %s; correct url",
			       place->server, place->share);
	return tg_fail(error, TG_ERROR_UNAVAILABLE, "cannot reach %s on port 445: %s",
		       place->server,
		       errno == EINVAL ? "its name does not resolve" : g_strerror(errno));
}

struct smb_session *smb_session_open(const struct smb_settings *settings, GError **error)
{
	g_autoptr(smb_session) session = g_new0(struct smb_session, 1);

	session->buffer = g_malloc(BUFFER_SIZE);
	if ((session->location = location_parse(settings->url, error)) == NULL ||
	    (session->login = smb_login_new(settings, error)) == NULL ||
	    !session_connect(session, settings, error))
		return NULL;
	return g_steal_pointer(&session);
}

void smb_session_close(struct smb_session *session)
{
	if (session == NULL)
		return;
	if (session->context != NULL)
		smbc_free_context(session->context, true);
	location_free(session->location);
	smb_login_free(session->login);
	g_free(session->buffer);
	g_free(session);
}

bool smb_session_list(struct smb_session *session, const char *path,
		      void (*found)(const struct smb_entry *entry, void *data), void *data,
		      GError **error)
{
	SMBCCTX *context = session->context;
	g_autofree char *url = location_url(session->location, path);
	/* This reads the whole folder, so the loop below cannot fail half way. */
	SMBCFILE *folder = smbc_getFunctionOpendir(context)(context, url);

	if (folder == NULL)
		return fail_with_errno(error, "listing");
	for (const struct libsmb_file_info *info;
	     (info = smbc_getFunctionReaddirPlus(context)(context, folder)) != NULL;) {
		struct smb_entry entry = {
			.name = info->name,
			.is_folder = info->attrs & ATTRIBUTE_DIRECTORY,
			.is_link = info->attrs & ATTRIBUTE_REPARSE_POINT,
			.size = info->size,
			.modified = info->mtime_ts.tv_sec * G_USEC_PER_SEC +
				    info->mtime_ts.tv_nsec / 1000,
		};

		if (!g_str_equal(entry.name, ".") && !g_str_equal(entry.name, ".."))
			found(&entry, data);
	}
	smbc_getFunctionClosedir(context)(context, folder);
	return true;
}

char *smb_session_descriptor(struct smb_session *session, const char *path, GError **error)
{
	SMBCCTX *context = session->context;
	g_autofree char *url = location_url(session->location, path);

	if (smbc_getFunctionGetxattr(context)(context, url, "system.nt_sec_desc.*", session->buffer,
					      BUFFER_SIZE) >= 0)
		return g_strdup(session->buffer);
	fail_with_errno(error, "reading permissions");
	return NULL;
}

static bool session_copy(struct smb_session *session, SMBCFILE *file, int fd, uint64_t left,
			 GError **error)
{
	while (left > 0) {
		ssize_t count = smbc_getFunctionRead(session->context)(
			session->context, file, session->buffer, MIN(left, BUFFER_SIZE));

		if (count == 0)
			break;
		if (count < 0)
			return fail_with_errno(error, "reading");
		if (write(fd, session->buffer, count) != count)
			return tg_fail(error, TG_ERROR_FAILED, "no room for a copy of the file");
		left -= count;
	}
	return true;
}

bool smb_session_read(struct smb_session *session, const char *path, int fd, uint64_t max_size,
		      GError **error)
{
	SMBCCTX *context = session->context;
	g_autofree char *url = location_url(session->location, path);
	SMBCFILE *file = smbc_getFunctionOpen(context)(context, url, O_RDONLY, 0);

	if (file == NULL)
		return fail_with_errno(error, "opening");

	bool copied = session_copy(session, file, fd, max_size, error);

	smbc_getFunctionClose(context)(context, file);
	return copied;
}
