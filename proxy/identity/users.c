#include "users.h"

#include <trimgate/cache.h>
#include <trimgate/error.h>
#include <trimgate/form.h>
#include <trimgate/monitor.h>
#include <trimgate/secret.h>

/* Short, because it adds to the time that a revoked membership takes to reach searches. */
#define REMEMBER_TIME G_TIME_SPAN_SECOND
#define PROBE_INTERVAL G_TIME_SPAN_SECOND
#define AUTHORITY_TIMEOUT (15 * G_TIME_SPAN_SECOND)

enum {
	CACHE_BYTES = 4 << 20,
	MAX_ANSWER = 4 << 20,
};

struct users {
	tg_secret *key;
	struct tg_peer authority;
	struct tg_cache *cache;
	struct tg_client *probe_client;
	struct tg_monitor *monitor;
};

struct question {
	struct users *users;
	char *name;
	int64_t asked;
	GString *answer;
	users_fn done;
	void *data;
};

static bool users_check_status(const struct users *users, unsigned status, unsigned expected,
			       GError **error)
{
	if (status == 401)
		return tg_fail(error, TG_ERROR_CONFIG,
			       "the authority at %s refuses the key in [authority] key_file",
			       users->authority.url);
	return status == expected ||
	       tg_fail(error, TG_ERROR_UNAVAILABLE, "the authority at %s answered with status %u",
		       users->authority.url, status);
}

static bool users_expect(struct users *users, const char *path, unsigned expected, GError **error)
{
	struct tg_call call = { .peer = &users->authority, .path = path };
	unsigned status = 0;
	g_autoptr(GBytes) body = tg_client_call(users->probe_client, &call, &status, error);

	return body != NULL && users_check_status(users, status, expected, error);
}

static bool users_probe(void *users, GError **error)
{
	/* A question without a user tests the key and spares the directory. */
	return users_expect(users, "UserACLs", 400, error) &&
	       users_expect(users, "health", 200, error);
}

struct users *users_new(const struct identity_settings *settings, GError **error)
{
	struct users *users = g_new0(struct users, 1);

	users->key = tg_secret_read(settings->authority_key_file, error);
	users->authority = (struct tg_peer){
		.name = "the authority",
		.url = settings->authority,
		.key = users->key,
		.timeout = AUTHORITY_TIMEOUT,
	};
	users->cache = tg_cache_new(CACHE_BYTES, (GDestroyNotify)user_unref);
	users->probe_client = tg_client_new();
	if (users->key != NULL)
		users->monitor = tg_monitor_start("asking the authority", PROBE_INTERVAL,
						  users_probe, users, error);
	if (users->monitor == NULL)
		g_clear_pointer(&users, users_free);
	return users;
}

void users_free(struct users *users)
{
	if (users == NULL)
		return;
	tg_monitor_stop(users->monitor);
	tg_client_free(users->probe_client);
	tg_cache_free(users->cache);
	tg_secret_free(users->key);
	g_free(users);
}

bool users_are_available(struct users *users)
{
	return tg_monitor_check(users->monitor, 0, NULL);
}

static enum tg_flow question_collect(G_GNUC_UNUSED struct tg_transfer *transfer, const char *bytes,
				     size_t length, void *context)
{
	struct question *question = context;

	if (question->answer->len + length > MAX_ANSWER)
		return TG_FLOW_CLOSED;
	g_string_append_len(question->answer, bytes, length);
	return TG_FLOW_TAKEN;
}

static void question_finish(struct tg_transfer *transfer, const GError *failure, void *context)
{
	struct question *question = context;
	g_autoptr(GError) error = NULL;
	g_autoptr(user) found = NULL;

	if (failure == NULL &&
	    users_check_status(question->users, tg_transfer_status(transfer), 200, &error))
		found = user_parse(question->answer->str, question->asked, &error);
	if (found != NULL)
		tg_cache_put(question->users->cache, question->name, found,
			     tg_holdings_size(found->holdings));
	question->done(found, failure ?: error, question->data);
	g_string_free(question->answer, TRUE);
	g_free(question->name);
	g_free(question);
}

void users_find(struct users *users, const char *name, struct tg_transfers *transfers,
		users_fn done, void *data)
{
	static const struct tg_receiver receiver = { question_collect, question_finish };
	g_autoptr(user) remembered = tg_cache_get(users->cache, name);
	int64_t now = g_get_monotonic_time();

	if (remembered != NULL && now - remembered->asked < REMEMBER_TIME) {
		done(remembered, NULL, data);
		return;
	}
	g_autoptr(GString) path = g_string_new("UserACLs?username=");
	struct question question = { users, g_strdup(name), now, g_string_new(NULL), done, data };

	tg_form_escape(path, name);
	tg_transfer_start(transfers,
			  &(struct tg_call){ .peer = &users->authority, .path = path->str },
			  &receiver, g_memdup2(&question, sizeof(question)));
}
