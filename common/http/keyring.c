#include "keyring.h"

#include "address.h"

#include <trimgate/secret.h>

#include <string.h>

struct keyring {
	tg_secret *key;
	const char *const *trusted_networks;
};

struct keyring *keyring_load(const struct tg_listener_settings *settings, GError **error)
{
	struct keyring keyring = {
		.key = tg_secret_read(settings->key_file, error),
		.trusted_networks = settings->trusted_networks,
	};

	if (keyring.key == NULL) {
		g_prefix_error(error, "reading key_file: ");
		return NULL;
	}
	return g_memdup2(&keyring, sizeof(keyring));
}

void keyring_free(struct keyring *keyring)
{
	if (keyring == NULL)
		return;
	tg_secret_free(keyring->key);
	g_free(keyring);
}

static const char *after_scheme(const char *authorization, const char *scheme)
{
	size_t length = strlen(scheme);

	if (g_ascii_strncasecmp(authorization, scheme, length) != 0 || authorization[length] != ' ')
		return NULL;
	return authorization + length + strspn(authorization + length, " ");
}

static tg_secret *presented_key(const char *authorization)
{
	const char *basic = after_scheme(authorization, "Basic");

	if (basic == NULL)
		return g_strdup(after_scheme(authorization, "Bearer"));

	size_t length = 0;
	g_autofree char *login = (char *)g_base64_decode(basic, &length);
	const char *colon = memchr(login, ':', length);
	tg_secret *key = colon ? g_strndup(colon + 1, length - (colon + 1 - login)) : NULL;

	explicit_bzero(login, length);
	return key;
}

bool keyring_admits(const struct keyring *keyring, const char *authorization,
		    const struct sockaddr *caller)
{
	g_autoptr(tg_secret) key = authorization != NULL ? presented_key(authorization) : NULL;

	if (key != NULL && tg_secret_matches(keyring->key, key))
		return true;
	for (const char *const *network = keyring->trusted_networks; network && *network; network++)
		if (address_is_in_network(caller, *network))
			return true;
	return false;
}
