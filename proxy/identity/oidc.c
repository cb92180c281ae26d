#include "authenticator.h"
#include "issuer.h"

#include <trimgate/error.h>

#include <string.h>

enum {
	MAX_RECHECKS = 256
};

struct oidc {
	const struct oidc_settings *settings;
	struct issuer *issuer;
	GThreadPool *rechecks;
};

/* A token that waits for the issuer's newest keys, which is how a rotation is noticed. */
struct recheck {
	struct oidc *oidc;
	const char *token;
	struct attempt *attempt;
	int64_t arrived;
};

static char *oidc_user(struct oidc *oidc, const char *token, GError **error)
{
	g_autoptr(jwt_keys) keys = issuer_keys(oidc->issuer, error);
	int64_t now = g_get_real_time() / G_TIME_SPAN_SECOND;

	return keys != NULL ? jwt_verify(token, keys, oidc->settings, now, error) : NULL;
}

static void recheck_finish(void *data)
{
	g_autofree struct recheck *recheck = data;
	g_autoptr(GError) error = NULL;
	g_autofree char *user = oidc_user(recheck->oidc, recheck->token, &error);

	attempt_conclude(recheck->attempt, user, error);
}

static void recheck_run(void *data, G_GNUC_UNUSED void *unused)
{
	struct recheck *recheck = data;

	issuer_refresh(recheck->oidc->issuer, recheck->arrived);
	tg_loop_post(tg_request_loop(attempt_request(recheck->attempt)), recheck_finish, recheck);
}

static void oidc_verify(void *state, const char *token, struct attempt *attempt)
{
	struct oidc *oidc = state;
	g_autoptr(GError) error = NULL;
	g_autofree char *user = oidc_user(oidc, token, &error);
	struct recheck recheck = { oidc, token, attempt, g_get_monotonic_time() };

	if (user != NULL || tg_error_is(error, TG_ERROR_DENIED) ||
	    g_thread_pool_unprocessed(oidc->rechecks) >= MAX_RECHECKS)
		attempt_conclude(attempt, user, error);
	else
		g_thread_pool_push(oidc->rechecks, g_memdup2(&recheck, sizeof(recheck)), NULL);
}

/* A bearer token without dots is a wrong key. */
static const char *oidc_find(const struct tg_request *request)
{
	const char *token = tg_request_credentials(request, "Bearer");

	return token != NULL && strchr(token, '.') != NULL ? token : NULL;
}

static bool oidc_is_configured(const struct identity_settings *settings)
{
	return settings->oidc.oidc_issuer != NULL;
}

static void *oidc_open(const struct identity_settings *settings, GError **error)
{
	struct oidc oidc = { &settings->oidc, issuer_open(&settings->oidc, error) };

	if (oidc.issuer == NULL)
		return NULL;
	oidc.rechecks = g_thread_pool_new(recheck_run, NULL, 1, TRUE, NULL);
	return g_memdup2(&oidc, sizeof(oidc));
}

static void oidc_close(void *state)
{
	struct oidc *oidc = state;

	g_thread_pool_free(oidc->rechecks, FALSE, TRUE);
	issuer_close(oidc->issuer);
	g_free(oidc);
}

const struct authenticator oidc_authenticator = {
	.name = "oidc",
	.challenge = "Bearer realm=\"Trimgate\"",
	.is_configured = oidc_is_configured,
	.open = oidc_open,
	.close = oidc_close,
	.find = oidc_find,
	.verify = oidc_verify,
};
