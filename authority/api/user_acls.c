#include "user_acls.h"

#include <trimgate/error.h>
#include <trimgate/json.h>

#include <string.h>

static void reply_as_text(const struct identity *identity, void *request)
{
	const struct tg_holdings *holdings = identity->holdings;
	GString *text = g_string_new(tg_user_status_word(identity->status));

	g_string_append(text, ":" TG_DIRECTORY_GROUP "\n");
	if (holdings == NULL)
		g_string_append(text, "TOKEN:" TG_DIRECTORY_GROUP ":" TG_DEAD_AUTHORITY "\n");
	for (size_t i = 0; holdings != NULL && i < holdings->count; i++) {
		g_string_append(text, "TOKEN:");
		g_string_append(text, tg_principal_text(holdings->principals[i]));
		g_string_append_c(text, '\n');
	}
	tg_request_reply(request, 200, "text/plain; charset=UTF-8", g_string_free_to_bytes(text));
}

static void reply_as_json(const struct identity *identity, void *request)
{
	const struct tg_holdings *holdings = identity->holdings;
	json_t *tokens = json_array(), *groups = json_array();
	g_autoptr(json_t) answer =
		json_pack("{ss so so}", "status", tg_user_status_word(identity->status), "tokens",
			  tokens, "groups", groups);

	if (identity->reason != NULL)
		json_object_set_new(answer, "reason", tg_json_text(identity->reason));
	for (size_t i = 0; holdings != NULL && i < holdings->count; i++) {
		tg_principal principal = holdings->principals[i];
		const char *token = tg_principal_text(principal);
		const char *name =
			g_hash_table_lookup(identity->group_names, GUINT_TO_POINTER(principal));

		json_array_append_new(tokens, json_string(token));
		if (name != NULL)
			json_array_append_new(groups, json_pack("{ss so}", "token", token, "name",
								tg_json_text(name)));
	}
	tg_request_reply(request, identity->status == TG_USER_UNREACHABLE ? 503 : 200,
			 "application/json", tg_json_dump(answer));
}

bool user_acls_serve(struct tg_request *request, struct lookups *lookups, GError **error)
{
	const char *query = tg_request_query(request);
	bool as_json = strstr(tg_request_header(request, "Accept") ?: "", "application/json");
	g_autoptr(tg_form) form = tg_form_new();

	if (!tg_form_decode(form, query, strlen(query), error))
		return false;

	const char *name = tg_form_get(form, "username");

	if (tg_form_count(form, "username") != 1 || name[0] == '\0')
		return tg_fail(error, TG_ERROR_INVALID, "name one user with username=");
	if (strlen(name) > TG_MAX_USER_NAME)
		return tg_fail(error, TG_ERROR_INVALID, "username is longer than %d bytes",
			       TG_MAX_USER_NAME);
	lookups_find(lookups, name, as_json, tg_request_loop(request),
		     as_json ? reply_as_json : reply_as_text, request);
	return true;
}
