#include "user_acls.h"

#include "answer.h"

#include <string.h>

/* One request, which goes through its users one after the other. */
struct round {
	struct tg_request *request;
	struct authority *authority;
	struct question question;
	bool as_json;
	size_t next_user;
	GPtrArray *identities;
};

static void round_free(struct round *round)
{
	question_clear(&round->question);
	g_ptr_array_unref(round->identities);
	g_free(round);
}

static bool serves(const char *authorization_domain, const struct asked_user *user)
{
	return g_str_equal(authorization_domain ?: "", user->domain);
}

static void round_advance(struct round *round);

/* from_directory is NULL if the directory was not asked. */
static void round_finish_user(struct identity *from_directory, void *data)
{
	struct round *round = data;
	const struct asked_user *user = &round->question.users[round->next_user++];
	char **aliases = from_directory != NULL ? from_directory->aliases : NULL;
	const GPtrArray *files = round->authority->files;

	if (from_directory != NULL)
		g_ptr_array_add(round->identities, g_atomic_rc_box_acquire(from_directory));
	for (size_t i = 0; i < files->len; i++)
		if (serves(users_file_settings(files->pdata[i])->authorization_domain, user))
			g_ptr_array_add(round->identities,
					users_file_find(files->pdata[i], user->name, aliases));
	round_advance(round);
}

static void round_answer(struct round *round)
{
	if (round->identities->len == 0)
		g_ptr_array_add(round->identities,
				identity_refused(TG_DIRECTORY_GROUP, TG_USER_NOT_FOUND,
						 "no section has this authorization_domain"));
	if (round->as_json)
		answer_as_json(round->request, round->identities);
	else
		answer_as_text(round->request, &round->question, round->identities);
	round_free(round);
}

static void round_advance(struct round *round)
{
	const struct authority_settings *settings = round->authority->settings;
	const struct asked_user *user = &round->question.users[round->next_user];

	if (round->next_user == round->question.user_count)
		round_answer(round);
	else if (settings->has_domains && serves(settings->authorization_domain, user))
		lookups_find(round->authority->lookups, user->name, round->as_json,
			     tg_request_loop(round->request), round_finish_user, round);
	else
		round_finish_user(NULL, round);
}

bool user_acls_serve(struct tg_request *request, struct authority *authority, GError **error)
{
	struct round *round = g_new0(struct round, 1);

	round->request = request;
	round->authority = authority;
	round->as_json = strstr(tg_request_header(request, "Accept") ?: "", "application/json");
	round->identities = g_ptr_array_new_with_free_func((GDestroyNotify)identity_unref);
	if (!question_parse(&round->question, tg_request_query(request), error)) {
		round_free(round);
		return false;
	}
	round_advance(round);
	return true;
}
