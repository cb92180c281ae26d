#include <trimgate/error.h>
#include <trimgate/secret.h>

#include <string.h>

tg_secret *tg_secret_read(const char *path, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *contents = NULL;
	size_t size = 0;

	if (!g_file_get_contents(path, &contents, &size, &cause)) {
		tg_fail(error, TG_ERROR_CONFIG, "%s", cause->message);
		return NULL;
	}
	size_t length = strcspn(contents, "\r\n");
	bool one_line = length > 0 && length + strspn(contents + length, "\r\n") == size;
	tg_secret *secret = one_line ? g_strndup(contents, length) : NULL;

	explicit_bzero(contents, size);
	if (secret == NULL)
		tg_fail(error, TG_ERROR_CONFIG, "%s must hold one line of UTF-8, the secret alone",
			path);
	return secret;
}

void tg_secret_free(tg_secret *secret)
{
	if (secret != NULL)
		explicit_bzero(secret, strlen(secret));
	g_free(secret);
}

bool tg_secret_matches(const tg_secret *secret, const char *guess)
{
	size_t secret_length = strlen(secret);
	size_t guess_length = strlen(guess);
	volatile size_t difference = secret_length ^ guess_length;

	for (size_t i = 0; i < guess_length; i++)
		difference |= (unsigned char)(guess[i] ^ secret[i % (secret_length + 1)]);
	return difference == 0;
}
