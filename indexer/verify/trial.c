#include "trial.h"

#include "smb/location.h"
#include "smb/server.h"
#include "smb/session.h"

#include <trimgate/error.h>

/* To libsmbclient a wrong password looks like a refused file, and each file would try it again. */
static bool check_login(const struct smb_settings *login, GError **error)
{
	g_autoptr(smb_server) server = smb_server_open(login, error);
	struct server_facts unused;

	if (server != NULL && smb_server_describe(server, &unused, error))
		return true;
	g_prefix_error(error, "logging in as %s: ", login->user);
	return false;
}

static bool try_file(struct smb_session *session, const char *user, const char *unc, bool found,
		     struct findings *findings, GError **error)
{
	g_autoptr(GError) refusal = NULL;
	g_autoptr(location) file = location_parse(unc, error);

	if (file == NULL)
		return false;

	bool opens = smb_session_read(session, file->path, -1, 0, &refusal);

	if (tg_error_is(refusal, TG_ERROR_UNAVAILABLE)) {
		g_propagate_prefixed_error(error, g_steal_pointer(&refusal), "%s: ", unc);
		return false;
	}
	if (!opens && !tg_error_is(refusal, TG_ERROR_DENIED) &&
	    !tg_error_is(refusal, TG_ERROR_NOT_FOUND)) {
		findings->locked++;
		return true;
	}
	findings->pairs++;
	if (opens != found)
		json_array_append_new(findings->disagreements,
				      json_pack("{so ss sb sb}", "user", tg_json_text(user), "path",
						unc, "found", found, "opens", opens));
	return true;
}

bool trial_run(const struct smb_settings *login, struct searcher *searcher, json_t *sample,
	       struct findings *findings, GError **error)
{
	g_autoptr(GHashTable) found = check_login(login, error)
					      ? searcher_find(searcher, login->user, sample, error)
					      : NULL;
	g_autoptr(smb_session) session = found != NULL ? smb_session_new(login, error) : NULL;

	for (size_t i = 0; session != NULL && i < json_array_size(sample); i++) {
		json_t *document = json_array_get(sample, i);

		if (!try_file(session, login->user,
			      tg_json_string(json_object_get(document, "path")),
			      g_hash_table_contains(
				      found, tg_json_string(json_object_get(document, "id"))),
			      findings, error))
			return false;
	}
	return session != NULL;
}
