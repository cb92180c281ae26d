#include "cookie.h"

#include <string.h>

static tg_secret *hmac(const tg_secret *key, const char *text)
{
	return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), text,
					 -1);
}

/* By a derived key, since the secret may have another use too. */
static tg_secret *signature_of(const tg_secret *key, const char *claim)
{
	g_autoptr(tg_secret) derived = hmac(key, "trimgate session cookie");

	return hmac(derived, claim);
}

char *cookie_sign(const tg_secret *key, const char *user, int64_t expiry)
{
	g_autofree char *escaped = g_uri_escape_string(user, NULL, FALSE);
	g_autofree char *claim = g_strdup_printf("%" G_GINT64_FORMAT ".%s", expiry, escaped);
	g_autoptr(tg_secret) signature = signature_of(key, claim);

	return g_strconcat(signature, ".", claim, NULL);
}

char *cookie_verify(const tg_secret *key, const char *value, int64_t now)
{
	g_auto(GStrv) parts = g_strsplit(value, ".", 3);

	if (g_strv_length(parts) != 3)
		return NULL;

	g_autoptr(tg_secret) signature = signature_of(key, strchr(value, '.') + 1);

	if (!tg_secret_matches(signature, parts[0]) || g_ascii_strtoll(parts[1], NULL, 10) <= now)
		return NULL;
	return g_uri_unescape_string(parts[2], NULL);
}
