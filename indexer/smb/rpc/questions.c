#include "questions.h"

#include "lsa.h"
#include "netdfs.h"
#include "samr.h"
#include "srvsvc.h"
#include "worker/channel.h"

#include <trimgate/error.h>

struct asking {
	struct smb_login *login;
	struct rpc *rpc;
	const struct location *share;
	const char *const *arguments;
};

static GVariant *take_string(char *text)
{
	g_autofree char *owned = text;

	return text != NULL ? g_variant_new_take_string(g_utf8_make_valid(owned, -1)) : NULL;
}

static GVariant *take_strings(char **texts)
{
	g_auto(GStrv) owned = texts;

	return texts != NULL ? g_variant_new_strv((const char **)owned, -1) : NULL;
}

static GVariant *answer_server(const struct asking *asking, GError **error)
{
	g_autofree char *domain = lsa_domain_sid(asking->rpc, LSA_JOINED_DOMAIN, error);
	g_autofree char *own = domain ? lsa_domain_sid(asking->rpc, LSA_OWN_ACCOUNTS, error) : NULL;
	bool is_windows = false;

	if (own == NULL || !srvsvc_is_windows(asking->rpc, &is_windows, error))
		return NULL;
	return g_variant_new("(bss)", is_windows, domain, own);
}

static GVariant *answer_share_acl(const struct asking *asking, GError **error)
{
	return take_string(srvsvc_share_descriptor(asking->rpc, asking->share->share, error));
}

static GVariant *answer_sids(const struct asking *asking, GError **error)
{
	size_t count = g_strv_length((char **)asking->arguments);
	g_autofree struct account *accounts = g_new(struct account, count);
	GVariantBuilder answer;

	if (!lsa_find_sids(asking->rpc, asking->arguments, accounts, error))
		return NULL;
	g_variant_builder_init(&answer, G_VARIANT_TYPE("a(uss)"));
	for (size_t i = 0; i < count; i++)
		g_variant_builder_add(&answer, "(uss)", accounts[i].kind, accounts[i].name,
				      accounts[i].domain_sid);
	return g_variant_builder_end(&answer);
}

static GVariant *answer_name(const struct asking *asking, GError **error)
{
	return take_string(lsa_find_name(asking->rpc, asking->arguments[0], error));
}

static GVariant *answer_members(const struct asking *asking, GError **error)
{
	return take_strings(samr_group_members(asking->rpc, asking->arguments[0], error));
}

static GVariant *answer_link_targets(const struct asking *asking, GError **error)
{
	g_autofree char *link = location_unc(asking->share, asking->arguments[0]);

	return take_strings(netdfs_link_targets(asking->rpc, link, error));
}

static GVariant *answer_question(const struct asking *asking, enum question question,
				 GError **error)
{
	static GVariant *(*const answerers[QUESTION_COUNT])(const struct asking *, GError **) = {
		[ASK_SERVER] = answer_server,	[ASK_SHARE_ACL] = answer_share_acl,
		[ASK_SIDS] = answer_sids,	[ASK_NAME] = answer_name,
		[ASK_MEMBERS] = answer_members, [ASK_LINK_TARGETS] = answer_link_targets,
	};
	g_autoptr(GError) cause = NULL;
	GVariant *answer =
		smb_login_renew(asking->login, &cause) ? answerers[question](asking, &cause) : NULL;

	/* Servers close idle pipes, so only a new connection's failure counts. */
	if (tg_error_is(cause, TG_ERROR_UNAVAILABLE)) {
		rpc_disconnect(asking->rpc);
		answer = answerers[question](asking, error);
	} else if (cause != NULL) {
		g_propagate_error(error, g_steal_pointer(&cause));
	}
	rpc_release(asking->rpc);
	return answer;
}

void questions_serve(int channel)
{
	bool broken = false;
	g_autoptr(GVariant) packed = channel_receive(channel, SMB_SETTINGS_TYPE, &broken, NULL);

	if (packed == NULL)
		return;

	struct smb_settings settings = smb_settings_unpack(packed);
	g_autoptr(GError) unusable = NULL;
	g_autoptr(location) share = location_parse(settings.url, &unusable);
	g_autoptr(smb_login) login = share != NULL ? smb_login_new(&settings, &unusable) : NULL;
	g_autoptr(rpc) client = login != NULL ? rpc_new(share->server, login) : NULL;

	for (GVariant *message;
	     (message = channel_receive(channel, QUESTION_TYPE, &broken, NULL));) {
		g_autofree const char **arguments = NULL;
		g_autoptr(GError) error = NULL;
		GVariant *answer = NULL;
		guint32 question;

		g_variant_get(message, "(u^a&s)", &question, &arguments);
		if (client != NULL)
			answer =
				answer_question(&(struct asking){ login, client, share, arguments },
						question, &error);
		if (answer != NULL)
			channel_send(channel, answer, NULL);
		else
			channel_send_error(channel, unusable ?: error, NULL);
		g_variant_unref(message);
	}
}
