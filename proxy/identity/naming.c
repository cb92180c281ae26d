#include "naming.h"

#include <trimgate/error.h>
#include <trimgate/user_status.h>

#include <string.h>

#define NAME_PARAM "AuthenticatedUserName"
#define DOMAIN_PARAM "AuthenticatedUserDomain"

enum {
	MAX_IDENTITIES = 8
};

static const char *find_user_param(const tg_form *params)
{
	for (size_t i = 0; i < params->len; i++) {
		const char *name = tg_form_param(params, i)->name;

		if (g_str_equal(name, "username") || g_str_has_prefix(name, "AuthenticatedUser") ||
		    g_str_equal(name, "UserTokens"))
			return name;
	}
	return NULL;
}

static void naming_init(struct naming *naming)
{
	naming->question = g_string_new(NULL);
	naming->label = g_string_new(NULL);
}

static bool naming_add(struct naming *naming, const char *stem, const char *suffix,
		       const char *value, GError **error)
{
	g_autofree char *name = g_strconcat(stem, suffix, NULL);

	if (strlen(value) > TG_MAX_USER_NAME || !g_utf8_validate(value, -1, NULL))
		return tg_fail(error, TG_ERROR_INVALID, "the %s must be UTF-8 of at most %d bytes",
			       stem, TG_MAX_USER_NAME);
	tg_form_append(naming->question, name, value);
	return true;
}

static bool naming_add_identity(struct naming *naming, const char *suffix, const char *user,
				const char *domain, GError **error)
{
	if (user[0] == '\0')
		return tg_fail(error, TG_ERROR_INVALID, "the user's name is empty");
	if (!naming_add(naming, "username", suffix, user, error) ||
	    (domain[0] != '\0' && !naming_add(naming, "domain", suffix, domain, error)))
		return false;
	if (naming->label->len > 0)
		g_string_append(naming->label, ", ");
	g_string_append(naming->label, user);
	if (domain[0] != '\0')
		g_string_append_printf(naming->label, " (%s)", domain);
	return true;
}

static bool naming_take_pair(struct naming *naming, tg_form *params, const char *name_param,
			     const char *suffix, GError **error)
{
	g_autofree char *domain_param = g_strconcat(DOMAIN_PARAM, suffix, NULL);

	if (tg_form_count(params, name_param) > 1 || tg_form_count(params, domain_param) > 1)
		return tg_fail(error, TG_ERROR_INVALID, "the user is named more than once");
	if (!naming_add_identity(naming, suffix, tg_form_get(params, name_param),
				 tg_form_get(params, domain_param) ?: "", error))
		return false;
	tg_form_remove(params, name_param);
	tg_form_remove(params, domain_param);
	return true;
}

static bool naming_take_numbered(struct naming *naming, tg_form *params, GError **error)
{
	for (int i = 0; i < MAX_IDENTITIES; i++) {
		g_autofree char *name_param = g_strdup_printf(NAME_PARAM "_%d", i);

		if (tg_form_get(params, name_param) == NULL)
			return i > 0 ||
			       tg_fail(error, TG_ERROR_INVALID, "name the user with username=");
		if (!naming_take_pair(naming, params, name_param, name_param + strlen(NAME_PARAM),
				      error))
			return false;
	}
	return true;
}

bool naming_take_params(struct naming *naming, tg_form *params, GError **error)
{
	const char *single = tg_form_get(params, "username") != NULL ? "username" : NAME_PARAM;

	naming_init(naming);
	if (tg_form_get(params, "UserTokens") != NULL)
		return tg_fail(error, TG_ERROR_INVALID,
			       "UserTokens is never accepted; name the user with username=");
	if (tg_form_get(params, single) != NULL
		    ? !naming_take_pair(naming, params, single, "", error)
		    : !naming_take_numbered(naming, params, error))
		return false;

	const char *surplus = find_user_param(params);

	return surplus == NULL ||
	       tg_fail(error, TG_ERROR_INVALID,
		       "the user is named more than once, also by %s; several identities go in "
		       "%s_0 to _%d, without gaps",
		       surplus, NAME_PARAM, MAX_IDENTITIES - 1);
}

bool naming_take_user(struct naming *naming, const char *user, const tg_form *params,
		      GError **error)
{
	const char *param = find_user_param(params);

	naming_init(naming);
	if (!naming_add_identity(naming, "", user, "", error))
		return false;
	return param == NULL ||
	       tg_fail(error, TG_ERROR_INVALID,
		       "%s is refused, since only a frontend's key may name the user", param);
}

void naming_clear(struct naming *naming)
{
	if (naming->question == NULL)
		return;
	g_string_free(naming->question, TRUE);
	g_string_free(naming->label, TRUE);
}
