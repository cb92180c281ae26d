#include "caller.h"

#include <trimgate/error.h>
#include <trimgate/user_status.h>

#include <string.h>

static char *take_user(tg_form *params, GError **error)
{
	static const char *const spellings[] = { "username", "AuthenticatedUserName" };
	g_autofree char *name = NULL;
	size_t count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
		count += tg_form_count(params, spellings[i]);
		name = name ?: g_strdup(tg_form_get(params, spellings[i]));
		tg_form_remove(params, spellings[i]);
	}
	if (count > 1)
		tg_fail(error, TG_ERROR_INVALID, "the user is named more than once");
	else if (name == NULL || name[0] == '\0')
		tg_fail(error, TG_ERROR_INVALID, "name the user with username=");
	else if (strlen(name) > TG_MAX_USER_NAME)
		tg_fail(error, TG_ERROR_INVALID, "username is longer than %d bytes",
			TG_MAX_USER_NAME);
	else
		return g_steal_pointer(&name);
	return NULL;
}

void caller_identify(struct users *users, struct tg_request *request, tg_form *params,
		     users_fn done, void *data)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *name = take_user(params, &error);

	if (name != NULL)
		users_find(users, name, tg_request_transfers(request), done, data);
	else
		done(NULL, error, data);
}
