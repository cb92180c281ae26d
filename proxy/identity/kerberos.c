#include "authenticator.h"

#include <trimgate/error.h>

#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <string.h>

#define SCHEME "Negotiate"

/* What accepting one token yields. */
struct acceptance {
	gss_ctx_id_t context;
	gss_name_t client;
	gss_buffer_desc reply;
	OM_uint32 flags;
};

static char *describe_status(OM_uint32 major, OM_uint32 minor)
{
	gss_buffer_desc text = GSS_C_EMPTY_BUFFER;
	OM_uint32 ignored, position = 0;

	gss_display_status(&ignored, minor ?: major, minor ? GSS_C_MECH_CODE : GSS_C_GSS_CODE,
			   GSS_C_NO_OID, &position, &text);

	char *description = g_strndup(text.value ?: "", text.length);

	gss_release_buffer(&ignored, &text);
	return description;
}

static bool kerberos_is_configured(const struct identity_settings *settings)
{
	return settings->keytab != NULL;
}

/* The library reads the keytab for each token, so a replaced one counts at once. */
static void *kerberos_open(const struct identity_settings *settings, GError **error)
{
	gss_key_value_element_desc keytab = { "keytab", settings->keytab };
	gss_key_value_set_desc store = { 1, &keytab };
	gss_OID_desc oids[] = { *gss_mech_krb5, { 6, "\x2b\x06\x01\x05\x05\x02" /* SPNEGO */ } };
	gss_OID_set_desc mechanisms = { G_N_ELEMENTS(oids), oids };
	gss_cred_id_t keys = GSS_C_NO_CREDENTIAL;
	OM_uint32 minor = 0;
	OM_uint32 major =
		gss_acquire_cred_from(&minor, GSS_C_NO_NAME, GSS_C_INDEFINITE, &mechanisms,
				      GSS_C_ACCEPT, &store, &keys, NULL, NULL);

	if (major == GSS_S_COMPLETE)
		return keys;

	g_autofree char *cause = describe_status(major, minor);

	tg_fail(error, TG_ERROR_CONFIG, "keytab %s must hold the keys of HTTP/this.host: %s",
		settings->keytab, cause);
	return NULL;
}

static void kerberos_close(void *state)
{
	gss_cred_id_t keys = state;
	OM_uint32 ignored;

	gss_release_cred(&ignored, &keys);
}

static const char *kerberos_find(const struct tg_request *request)
{
	return tg_request_credentials(request, SCHEME);
}

static bool acceptance_take(struct acceptance *acceptance, gss_cred_id_t keys, const char *encoded,
			    GError **error)
{
	size_t length = 0;
	g_autofree guchar *bytes = g_base64_decode(encoded, &length);
	OM_uint32 minor = 0;
	OM_uint32 major = gss_accept_sec_context(
		&minor, &acceptance->context, keys, &(gss_buffer_desc){ length, bytes },
		GSS_C_NO_CHANNEL_BINDINGS, &acceptance->client, NULL, &acceptance->reply,
		&acceptance->flags, NULL, NULL);

	if (GSS_ERROR(major)) {
		g_autofree char *cause = describe_status(major, minor);

		return tg_fail(error, TG_ERROR_DENIED, "the Kerberos ticket was refused: %s",
			       cause);
	}
	/* Kerberos needs one round. A browser that has no ticket offers NTLM, which needs more. */
	if (major != GSS_S_COMPLETE || (acceptance->flags & GSS_C_ANON_FLAG) != 0)
		return tg_fail(error, TG_ERROR_DENIED,
			       "send a user's Kerberos ticket; NTLM is not accepted");
	return true;
}

/* Returns REALM\account, because account@REALM may be another user's principal name. */
static char *acceptance_user(const struct acceptance *acceptance, GError **error)
{
	gss_buffer_desc text = GSS_C_EMPTY_BUFFER;
	OM_uint32 ignored;

	gss_display_name(&ignored, acceptance->client, &text, NULL);

	g_autofree char *principal = g_strndup(text.value ?: "", text.length);
	const char *at = strchr(principal, '@');

	gss_release_buffer(&ignored, &text);
	if (at != NULL && strpbrk(principal, "/\\") == NULL)
		return g_strdup_printf("%s\\%.*s", at + 1, (int)(at - principal), principal);
	tg_fail(error, TG_ERROR_DENIED, "%s is not a user's Kerberos name", principal);
	return NULL;
}

/* Lets a client check that it spoke to us (RFC 4559, 5). */
static void acceptance_reply(const struct acceptance *acceptance, struct tg_request *request)
{
	g_autofree char *encoded =
		g_base64_encode(acceptance->reply.value, acceptance->reply.length);
	g_autofree char *header = g_strconcat(SCHEME " ", encoded, NULL);

	tg_request_add_header(request, "WWW-Authenticate", header);
}

static void acceptance_clear(struct acceptance *acceptance)
{
	OM_uint32 ignored;

	gss_release_buffer(&ignored, &acceptance->reply);
	gss_release_name(&ignored, &acceptance->client);
	gss_delete_sec_context(&ignored, &acceptance->context, GSS_C_NO_BUFFER);
}

static void kerberos_verify(void *keys, const char *credentials, struct attempt *attempt)
{
	g_autoptr(GError) error = NULL;
	struct acceptance acceptance = { 0 };
	g_autofree char *user = acceptance_take(&acceptance, keys, credentials, &error)
					? acceptance_user(&acceptance, &error)
					: NULL;

	if (user != NULL && acceptance.reply.length > 0)
		acceptance_reply(&acceptance, attempt_request(attempt));
	acceptance_clear(&acceptance);
	attempt_conclude(attempt, user, error);
}

const struct authenticator kerberos_authenticator = {
	.name = "kerberos",
	.challenge = SCHEME,
	.is_configured = kerberos_is_configured,
	.open = kerberos_open,
	.close = kerberos_close,
	.find = kerberos_find,
	.verify = kerberos_verify,
};
