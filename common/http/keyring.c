#include "keyring.h"

#include <trimgate/error.h>
#include <trimgate/intern.h>
#include <trimgate/secret.h>

#include <string.h>

#define KEY_SUFFIX ".key"

struct key {
	const char *name; /* interned, since requests outlive a reload */
	enum tg_caller_kind kind;
	tg_secret *secret;
};

struct keyring {
	const struct tg_listener_settings *settings;
	GRWLock lock;
	GArray *keys;
};

static void key_clear(void *data)
{
	struct key *key = data;

	tg_secret_free(key->secret);
}

static GArray *keys_new(void)
{
	GArray *keys = g_array_new(FALSE, FALSE, sizeof(struct key));

	g_array_set_clear_func(keys, key_clear);
	return keys;
}

/* Compares with every key, so that the time does not tell which one matched. */
static const struct key *keys_find(const GArray *keys, const char *guess)
{
	const struct key *found = NULL;

	for (size_t i = keys->len; i-- > 0;)
		if (tg_secret_matches(g_array_index(keys, struct key, i).secret, guess))
			found = &g_array_index(keys, struct key, i);
	return found;
}

static const char *key_name(const char *path)
{
	g_autofree char *name = g_filename_display_basename(path);

	if (g_str_has_suffix(name, KEY_SUFFIX))
		name[strlen(name) - strlen(KEY_SUFFIX)] = '\0';
	return tg_intern(name);
}

static bool keys_add_file(GArray *keys, const char *path, enum tg_caller_kind kind, GError **error)
{
	if (path == NULL)
		return true;

	struct key key = { key_name(path), kind, tg_secret_read(path, error) };

	if (key.secret == NULL)
		return false;
	g_array_append_val(keys, key);

	const struct key *first = keys_find(keys, key.secret);

	return first->kind == kind ||
	       tg_fail(error, TG_ERROR_CONFIG,
		       "%s is the same as the key %s; a key is either a frontend's or a gateway's",
		       path, first->name);
}

static bool keys_add_folder(GArray *keys, const char *folder, enum tg_caller_kind kind,
			    GError **error)
{
	if (folder == NULL)
		return true;

	g_autoptr(GError) cause = NULL;
	g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);

	if (listing == NULL)
		return tg_fail(error, TG_ERROR_CONFIG, "%s", cause->message);
	for (const char *name; (name = g_dir_read_name(listing)) != NULL;) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (g_str_has_suffix(name, KEY_SUFFIX) && !keys_add_file(keys, path, kind, error))
			return false;
	}
	return true;
}

struct keyring *keyring_new(const struct tg_listener_settings *settings)
{
	struct keyring *keyring = g_new(struct keyring, 1);

	keyring->settings = settings;
	keyring->keys = keys_new();
	g_rw_lock_init(&keyring->lock);
	return keyring;
}

void keyring_free(struct keyring *keyring)
{
	if (keyring == NULL)
		return;
	g_array_unref(keyring->keys);
	g_rw_lock_clear(&keyring->lock);
	g_free(keyring);
}

bool keyring_load(struct keyring *keyring, GError **error)
{
	const struct tg_listener_settings *settings = keyring->settings;
	g_autoptr(GArray) keys = keys_new();

	if (!keys_add_file(keys, settings->key_file, TG_CALLER_KEY, error) ||
	    !keys_add_folder(keys, settings->key_dir, TG_CALLER_KEY, error) ||
	    !keys_add_file(keys, settings->gateway_key_file, TG_CALLER_GATEWAY, error) ||
	    !keys_add_folder(keys, settings->gateway_key_dir, TG_CALLER_GATEWAY, error)) {
		g_prefix_error(error, "reading the keys (key_file, key_dir): ");
		return false;
	}
	g_rw_lock_writer_lock(&keyring->lock);
	g_array_unref(keyring->keys);
	keyring->keys = g_steal_pointer(&keys);
	g_rw_lock_writer_unlock(&keyring->lock);
	return true;
}

static tg_secret *basic_password(const char *encoded)
{
	size_t length = 0;
	g_autofree char *login = (char *)g_base64_decode(encoded, &length);
	const char *colon = memchr(login, ':', length);
	tg_secret *key = colon ? g_strndup(colon + 1, length - (colon + 1 - login)) : NULL;

	explicit_bzero(login, length);
	return key;
}

bool keyring_find(struct keyring *keyring, const struct tg_request *request,
		  struct tg_caller *caller_out)
{
	const char *bearer = tg_request_credentials(request, "Bearer");
	const char *basic = bearer == NULL ? tg_request_credentials(request, "Basic") : NULL;
	g_autoptr(tg_secret) password = basic != NULL ? basic_password(basic) : NULL;

	if (bearer == NULL && password == NULL)
		return false;

	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =
		g_rw_lock_reader_locker_new(&keyring->lock);
	const struct key *key = keys_find(keyring->keys, bearer ?: password);

	if (key != NULL)
		*caller_out = (struct tg_caller){ .kind = key->kind, .via = key->name };
	return key != NULL;
}
