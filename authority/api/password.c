#include "password.h"

#include "question.h"
#include "reply.h"

#include <trimgate/error.h>
#include <trimgate/json.h>
#include <trimgate/secret.h>

#include <string.h>

static void reply(enum password_verdict verdict, const char *account, void *request)
{
	static const struct {
		unsigned status;
		const char *message;
	} refusals[] = {
		[PASSWORD_REFUSED] = { 403, "the name or the password is wrong, or the account "
					    "cannot log on" },
		[PASSWORD_TOO_MANY_ATTEMPTS] = { 429, "too many wrong passwords; try again later" },
		[PASSWORD_UNCHECKED] = { 503, "the directory is unreachable; the authority's log "
					      "has the cause" },
	};

	if (verdict != PASSWORD_RIGHT) {
		reply_refusal(request, refusals[verdict].status, refusals[verdict].message);
		return;
	}
	g_autoptr(json_t) answer = json_pack("{so}", "user", tg_json_text(account));

	tg_request_reply(request, 200, "application/json", tg_json_dump(answer));
}

static bool start_check(struct tg_request *request, struct passwords *passwords,
			const tg_form *form, GError **error)
{
	const char *name = tg_form_get(form, "username"), *password = tg_form_get(form, "password");

	if (tg_form_count(form, "username") != 1 || tg_form_count(form, "password") != 1)
		return tg_fail(error, TG_ERROR_INVALID, "send one username and one password");
	if (password[0] == '\0')
		return tg_fail(error, TG_ERROR_INVALID, "the password is empty");
	return question_check_name("username", name, error) &&
	       passwords_check(passwords, name, password, tg_request_loop(request), reply, request,
			       error);
}

bool password_serve(struct tg_request *request, struct passwords *passwords, GError **error)
{
	const GString *body = tg_request_body(request);
	g_autoptr(tg_form) form = tg_form_new();

	/* A query string would end up in some log. */
	if (!g_str_equal(tg_request_method(request), "POST") ||
	    tg_request_query(request)[0] != '\0')
		return tg_fail(error, TG_ERROR_INVALID,
			       "POST username and password as a form, without a query string");

	bool started = tg_form_decode(form, body->str, body->len, error) &&
		       start_check(request, passwords, form, error);

	for (size_t i = 0; i < form->len; i++)
		tg_secret_free(g_steal_pointer(&tg_form_param(form, i)->value));
	explicit_bzero(body->str, body->len);
	return started;
}
