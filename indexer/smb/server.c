#include "server.h"

#include "rpc/questions.h"

#include <trimgate/error.h>
#include <trimgate/intern.h>

struct smb_server {
	GVariant *settings;
	int64_t timeout;
	struct child *child;
};

const struct child_role server_role = { "server", questions_serve };

static bool server_ensure_child(struct smb_server *server, GError **error)
{
	if (server->child != NULL && !child_is_broken(server->child))
		return true;
	child_stop(server->child);
	server->child = child_start(&server_role, server->timeout, error);
	return server->child != NULL && child_send(server->child, server->settings, error);
}

struct smb_server *smb_server_open(const struct smb_settings *settings, GError **error)
{
	g_autoptr(smb_server) server = g_new0(struct smb_server, 1);

	server->settings = g_variant_ref_sink(smb_settings_pack(settings));
	server->timeout = settings->timeout;
	return server_ensure_child(server, error) ? g_steal_pointer(&server) : NULL;
}

void smb_server_close(struct smb_server *server)
{
	if (server == NULL)
		return;
	child_stop(server->child);
	g_variant_unref(server->settings);
	g_free(server);
}

static GVariant *server_ask(struct smb_server *server, enum question question,
			    const char *const *arguments, const char *answer_type, GError **error)
{
	if (!server_ensure_child(server, error) ||
	    !child_send(server->child, g_variant_new("(u^as)", question, arguments), error))
		return NULL;
	return child_receive(server->child, answer_type, error);
}

static char *server_ask_string(struct smb_server *server, enum question question,
			       const char *argument, GError **error)
{
	g_autoptr(GVariant) answer =
		server_ask(server, question, (const char *[]){ argument, NULL }, "s", error);

	return answer != NULL ? g_variant_dup_string(answer, NULL) : NULL;
}

static char **server_ask_strings(struct smb_server *server, enum question question,
				 const char *argument, GError **error)
{
	g_autoptr(GVariant) answer =
		server_ask(server, question, (const char *[]){ argument, NULL }, "as", error);

	return answer != NULL ? g_variant_dup_strv(answer, NULL) : NULL;
}

bool smb_server_describe(struct smb_server *server, struct server_facts *facts_out, GError **error)
{
	g_autoptr(GVariant) answer =
		server_ask(server, ASK_SERVER, (const char *[]){ NULL }, "(bss)", error);
	const char *domain_sid, *own_sid;
	gboolean is_windows;

	if (answer == NULL)
		return false;
	g_variant_get(answer, "(b&s&s)", &is_windows, &domain_sid, &own_sid);
	*facts_out = (struct server_facts){ is_windows, tg_intern(domain_sid), tg_intern(own_sid) };
	return true;
}

char *smb_server_share_acl(struct smb_server *server, GError **error)
{
	return server_ask_string(server, ASK_SHARE_ACL, NULL, error);
}

bool smb_server_find_sids(struct smb_server *server, const char *const *sids,
			  struct account *accounts_out, GError **error)
{
	g_autoptr(GVariant) answer = server_ask(server, ASK_SIDS, sids, "a(uss)", error);

	for (size_t i = 0; answer != NULL && sids[i] != NULL; i++) {
		const char *name, *domain_sid;
		guint32 kind;

		g_variant_get_child(answer, i, "(u&s&s)", &kind, &name, &domain_sid);
		accounts_out[i] = (struct account){ kind, tg_intern(name), tg_intern(domain_sid) };
	}
	return answer != NULL;
}

char *smb_server_find_name(struct smb_server *server, const char *name, GError **error)
{
	return server_ask_string(server, ASK_NAME, name, error);
}

char **smb_server_group_members(struct smb_server *server, const char *sid, GError **error)
{
	return server_ask_strings(server, ASK_MEMBERS, sid, error);
}

char **smb_server_link_targets(struct smb_server *server, const char *path, GError **error)
{
	return server_ask_strings(server, ASK_LINK_TARGETS, path, error);
}
