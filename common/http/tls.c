#include "tls.h"

#include <trimgate/error.h>

#include <gnutls/gnutls.h>

/* Counted, because a connection uses the one that it began with. */
struct certificate {
	gnutls_certificate_credentials_t credentials;
};

struct tls {
	const struct tg_listener_settings *settings;
	GMutex lock;
	struct certificate *current;
};

static void certificate_clear(void *data)
{
	struct certificate *certificate = data;

	gnutls_certificate_free_credentials(certificate->credentials);
}

void certificate_release(struct certificate *certificate)
{
	g_atomic_rc_box_release_full(certificate, certificate_clear);
}

struct tls *tls_new(const struct tg_listener_settings *settings)
{
	struct tls *tls = g_new0(struct tls, 1);

	tls->settings = settings;
	g_mutex_init(&tls->lock);
	return tls;
}

void tls_free(struct tls *tls)
{
	if (tls == NULL)
		return;
	g_clear_pointer(&tls->current, certificate_release);
	g_mutex_clear(&tls->lock);
	g_free(tls);
}

bool tls_load(struct tls *tls, GError **error)
{
	const char *chain = tls->settings->tls_cert_file, *key = tls->settings->tls_key_file;
	struct certificate *certificate = g_atomic_rc_box_new0(struct certificate);

	gnutls_certificate_allocate_credentials(&certificate->credentials);

	int result = gnutls_certificate_set_x509_key_file(certificate->credentials, chain, key,
							  GNUTLS_X509_FMT_PEM);

	if (result < 0) {
		certificate_release(certificate);
		return tg_fail(error, TG_ERROR_CONFIG,
			       "tls_cert_file %s and tls_key_file %s must be a certificate and its "
			       "unencrypted key, as PEM: %s",
			       chain, key, gnutls_strerror(result));
	}
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tls->lock);

	g_clear_pointer(&tls->current, certificate_release);
	tls->current = certificate;
	return true;
}

static int no_certificate(void)
{
	return -1;
}

const struct MHD_OptionItem *tls_daemon_options(void)
{
	/* The daemon insists on a source of certificates, which tls_secure() then overrides. */
	static const struct MHD_OptionItem options[] = {
		{ MHD_OPTION_HTTPS_CERT_CALLBACK, 0, no_certificate },
		{ MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1" },
		{ MHD_OPTION_END },
	};

	return options;
}

struct certificate *tls_secure(struct tls *tls, struct MHD_Connection *connection)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tls->lock);

	gnutls_credentials_set(
		MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)
			->tls_session,
		GNUTLS_CRD_CERTIFICATE, tls->current->credentials);
	return g_atomic_rc_box_acquire(tls->current);
}
