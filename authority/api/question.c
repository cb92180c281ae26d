#include "question.h"

#include <trimgate/error.h>
#include <trimgate/user_status.h>

#include <string.h>

#define NUMBERED_USER "username_"

bool question_check_name(const char *parameter, const char *name, GError **error)
{
	if (name[0] == '\0')
		return tg_fail(error, TG_ERROR_INVALID, "%s is empty", parameter);
	return strlen(name) <= TG_MAX_USER_NAME ||
	       tg_fail(error, TG_ERROR_INVALID, "%s is longer than %d bytes", parameter,
		       TG_MAX_USER_NAME);
}

static bool check_not_repeated(const tg_form *form, const char *parameter, GError **error)
{
	return tg_form_count(form, parameter) <= 1 ||
	       tg_fail(error, TG_ERROR_INVALID, "%s is given more than once", parameter);
}

static bool question_read_flag(const struct question *question, const char *parameter, bool *flag,
			       GError **error)
{
	const char *text = tg_form_get(question->form, parameter);

	if (text == NULL)
		return true;
	*flag = g_ascii_strcasecmp(text, "true") == 0;
	if (!*flag && g_ascii_strcasecmp(text, "false") != 0)
		return tg_fail(error, TG_ERROR_INVALID, "%s must be true or false", parameter);
	return check_not_repeated(question->form, parameter, error);
}

static bool question_add_user(struct question *question, const struct tg_param *user,
			      GError **error)
{
	g_autofree char *domain = g_strconcat("domain", user->name + strlen("username"), NULL);

	if (question->user_count == QUESTION_MAX_USERS)
		return tg_fail(error, TG_ERROR_INVALID, "name at most %d users",
			       QUESTION_MAX_USERS);
	question->users[question->user_count++] =
		(struct asked_user){ user->value, tg_form_get(question->form, domain) ?: "" };
	return question_check_name(user->name, user->value, error) &&
	       check_not_repeated(question->form, user->name, error) &&
	       check_not_repeated(question->form, domain, error);
}

static bool names_a_user(const char *parameter)
{
	return g_str_equal(parameter, "username") ||
	       (g_str_has_prefix(parameter, NUMBERED_USER) &&
		g_ascii_string_to_unsigned(parameter + strlen(NUMBERED_USER), 10, 0, G_MAXUINT,
					   NULL, NULL));
}

bool question_parse(struct question *question, const char *query, GError **error)
{
	*question = (struct question){ .form = tg_form_new(), .wants_tokens = true };
	if (!tg_form_decode(question->form, query, strlen(query), error))
		return false;
	for (size_t i = 0; i < question->form->len; i++) {
		const struct tg_param *param = tg_form_param(question->form, i);

		if (names_a_user(param->name) && !question_add_user(question, param, error))
			return false;
	}
	if (question->user_count == 0)
		return tg_fail(error, TG_ERROR_INVALID, "name a user with username=");
	return question_read_flag(question, "idneeded", &question->wants_id, error) &&
	       question_read_flag(question, "aclneeded", &question->wants_tokens, error);
}

void question_clear(struct question *question)
{
	g_array_unref(question->form);
}
