#include "jwt.h"

#include <trimgate/error.h>

#include <cjose/cjose.h>
#include <string.h>

enum {
	CLOCK_LEEWAY_SECONDS = 30,
	MIN_RSA_BITS = 2048,
	MAX_KEYS = 64,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cjose_jws_t, cjose_jws_release)

struct key {
	cjose_jwk_t *jwk;
	char *algorithm; /* NULL if the issuer does not say */
};

struct jwt_keys {
	size_t count;
	struct key keys[MAX_KEYS];
};

static const char *text_of(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name));
}

static bool is_strong(const cjose_jwk_t *jwk)
{
	cjose_jwk_kty_t type = cjose_jwk_get_kty(jwk, NULL);

	return type == CJOSE_JWK_KTY_EC ||
	       (type == CJOSE_JWK_KTY_RSA && cjose_jwk_get_keysize(jwk, NULL) >= MIN_RSA_BITS);
}

static void keys_add(struct jwt_keys *keys, const json_t *description)
{
	g_autoptr(GBytes) text = tg_json_dump(description);
	cjose_jwk_t *jwk =
		cjose_jwk_import(g_bytes_get_data(text, NULL), g_bytes_get_size(text), NULL);

	if (jwk != NULL && is_strong(jwk) &&
	    g_str_equal(text_of(description, "use") ?: "sig", "sig"))
		keys->keys[keys->count++] =
			(struct key){ jwk, g_strdup(text_of(description, "alg")) };
	else if (jwk != NULL)
		cjose_jwk_release(jwk);
}

struct jwt_keys *jwt_keys_parse(const json_t *document, GError **error)
{
	g_autoptr(jwt_keys) keys = g_atomic_rc_box_new0(struct jwt_keys);
	const json_t *list = json_object_get(document, "keys");

	for (size_t i = 0; i < json_array_size(list) && keys->count < MAX_KEYS; i++)
		keys_add(keys, json_array_get(list, i));
	if (keys->count > 0)
		return g_steal_pointer(&keys);
	tg_fail(error, TG_ERROR_CONFIG, "it lists no EC signing key, and no RSA one of %d bits",
		MIN_RSA_BITS);
	return NULL;
}

static void keys_clear(void *data)
{
	struct jwt_keys *keys = data;

	for (size_t i = 0; i < keys->count; i++) {
		cjose_jwk_release(keys->keys[i].jwk);
		g_free(keys->keys[i].algorithm);
	}
}

void jwt_keys_unref(struct jwt_keys *keys)
{
	g_atomic_rc_box_release_full(keys, keys_clear);
}

bool jwt_check_algorithm(const char *name, GError **error)
{
	/* With a shared secret, or none, whoever can read the published keys could sign. */
	static const char *const asymmetric[] = { "RS256", "RS384", "RS512", "PS256", "PS384",
						  "PS512", "ES256", "ES384", "ES512", NULL };

	return g_strv_contains(asymmetric, name) ||
	       tg_fail(error, TG_ERROR_CONFIG,
		       "may list RS, PS and ES with 256, 384 or 512, such as RS256; not %s", name);
}

static bool key_fits(const struct key *key, const char *algorithm, const char *id)
{
	cjose_jwk_kty_t type = algorithm[0] == 'E' ? CJOSE_JWK_KTY_EC : CJOSE_JWK_KTY_RSA;

	return cjose_jwk_get_kty(key->jwk, NULL) == type &&
	       g_str_equal(key->algorithm ?: algorithm, algorithm) &&
	       (id == NULL || g_strcmp0(cjose_jwk_get_kid(key->jwk, NULL), id) == 0);
}

static bool check_signature(cjose_jws_t *jws, const struct jwt_keys *keys,
			    const struct oidc_settings *settings, GError **error)
{
	const json_t *header = (const json_t *)cjose_jws_get_protected(jws);
	const char *algorithm = text_of(header, "alg") ?: "";

	if (!g_strv_contains(settings->oidc_algorithms, algorithm))
		return tg_fail(error, TG_ERROR_DENIED, "the token's algorithm is not accepted");
	if (json_object_get(header, "crit") != NULL)
		return tg_fail(error, TG_ERROR_DENIED, "the token has critical extensions");
	for (size_t i = 0; i < keys->count; i++)
		if (key_fits(&keys->keys[i], algorithm, text_of(header, "kid")) &&
		    cjose_jws_verify(jws, keys->keys[i].jwk, NULL))
			return true;
	return tg_fail(error, TG_ERROR_NOT_FOUND, "the token's signature is not the issuer's");
}

static bool names_audience(const json_t *claim, const char *audience)
{
	for (size_t i = 0; i < json_array_size(claim); i++)
		if (g_strcmp0(json_string_value(json_array_get(claim, i)), audience) == 0)
			return true;
	return g_strcmp0(json_string_value(claim), audience) == 0;
}

static bool check_claims(const json_t *claims, const struct oidc_settings *settings, int64_t now,
			 GError **error)
{
	if (g_strcmp0(text_of(claims, "iss"), settings->oidc_issuer) != 0)
		return tg_fail(error, TG_ERROR_DENIED, "the token is from another issuer");
	if (!names_audience(json_object_get(claims, "aud"), settings->oidc_audience))
		return tg_fail(error, TG_ERROR_DENIED, "the token is for another audience");
	if (json_number_value(json_object_get(claims, "exp")) <= now - CLOCK_LEEWAY_SECONDS)
		return tg_fail(error, TG_ERROR_DENIED, "the token has expired, or has no expiry");
	if (json_number_value(json_object_get(claims, "nbf")) > now + CLOCK_LEEWAY_SECONDS)
		return tg_fail(error, TG_ERROR_DENIED, "the token is not valid yet");
	if (g_strcmp0(text_of(claims, settings->oidc_user_claim), "") <= 0)
		return tg_fail(error, TG_ERROR_DENIED, "the token lacks the claim %s",
			       settings->oidc_user_claim);
	return true;
}

char *jwt_verify(const char *token, const struct jwt_keys *keys,
		 const struct oidc_settings *settings, int64_t now, GError **error)
{
	g_autoptr(cjose_jws_t) jws = cjose_jws_import(token, strlen(token), NULL);
	uint8_t *payload = NULL;
	size_t length = 0;

	if (jws == NULL || !cjose_jws_get_plaintext(jws, &payload, &length, NULL)) {
		tg_fail(error, TG_ERROR_DENIED, "the bearer token is not a signed JWT");
		return NULL;
	}
	if (!check_signature(jws, keys, settings, error))
		return NULL;

	g_autoptr(json_t) claims =
		json_loadb((char *)payload, length, JSON_REJECT_DUPLICATES, NULL);

	if (!check_claims(claims, settings, now, error))
		return NULL;
	return g_strdup(text_of(claims, settings->oidc_user_claim));
}
