#include "authenticators.h"

#include "authenticator.h"
#include "search/refusal.h"

#include <trimgate/error.h>

/* The first that finds credentials decides. */
static const struct authenticator *const kinds[] = {
	&kerberos_authenticator,
	&oidc_authenticator,
};

struct authenticators {
	void *states[G_N_ELEMENTS(kinds)]; /* NULL for a kind that is not configured */
	const char *challenges[G_N_ELEMENTS(kinds) + 1];
};

struct attempt {
	const struct authenticator *kind;
	struct tg_request *request;
};

struct authenticators *authenticators_open(const struct identity_settings *settings, GError **error)
{
	struct authenticators *authenticators = g_new0(struct authenticators, 1);
	size_t challenges = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!kinds[i]->is_configured(settings))
			continue;
		if ((authenticators->states[i] = kinds[i]->open(settings, error)) == NULL) {
			authenticators_close(authenticators);
			return NULL;
		}
		if (kinds[i]->challenge != NULL)
			authenticators->challenges[challenges++] = kinds[i]->challenge;
	}
	return authenticators;
}

void authenticators_close(struct authenticators *authenticators)
{
	if (authenticators == NULL)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (authenticators->states[i] != NULL)
			kinds[i]->close(authenticators->states[i]);
	g_free(authenticators);
}

const char *const *authenticators_challenges(const struct authenticators *authenticators)
{
	return authenticators->challenges;
}

bool authenticators_try(const struct authenticators *authenticators, struct tg_request *request)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		void *state = authenticators->states[i];
		const char *credentials = state != NULL ? kinds[i]->find(request) : NULL;
		struct attempt attempt = { kinds[i], request };

		if (credentials != NULL) {
			kinds[i]->verify(state, credentials, g_memdup2(&attempt, sizeof(attempt)));
			return true;
		}
	}
	return false;
}

struct tg_request *attempt_request(const struct attempt *attempt)
{
	return attempt->request;
}

void attempt_conclude(struct attempt *attempt, const char *user, const GError *error)
{
	if (user != NULL) {
		tg_request_admit(attempt->request, attempt->kind->name, user);
	} else if (tg_error_is(error, TG_ERROR_UNAVAILABLE)) {
		refuse_with_error(attempt->request, error);
	} else {
		if (attempt->kind->challenge != NULL)
			tg_request_add_header(attempt->request, "WWW-Authenticate",
					      attempt->kind->challenge);
		refuse(attempt->request, 401, error->message);
	}
	g_free(attempt);
}
