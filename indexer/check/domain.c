#include "steps.h"

#include <trimgate/controller.h>
#include <trimgate/error.h>
#include <trimgate/secret.h>

/* Kerberos allows this much by default. */
#define MAX_SKEW (5 * G_TIME_SPAN_MINUTE)

/* Returns whether the controller is one of this domain's. */
static bool check_clock(struct checkup *checkup, const struct tg_domain_settings *domain,
			const char *url)
{
	struct step step = { &checkup->report, "clock", url };
	g_auto(tg_greeting) greeting = { 0 };
	g_autoptr(GError) error = NULL;

	if (!checkup_resolves(checkup, url))
		return false;
	if (!tg_controller_greet(domain, url, &greeting, &error))
		return step_say(step, VERDICT_FAILED, "%s; %s", error->message,
				tg_error_is(error, TG_ERROR_UNAVAILABLE)
					? "correct url, open its port in the firewall, or give the "
					  "controller a certificate"
					: "correct dns_name or url");
	if (g_ascii_strcasecmp(greeting.netbios_name, domain->name) != 0)
		step_say((struct step){ step.report, "configuration", url }, VERDICT_FAILED,
			 "its domain's NetBIOS name is %s; rename [domain %s] to [domain %s]",
			 greeting.netbios_name, domain->name, greeting.netbios_name);

	int64_t skew = ABS(greeting.time - g_get_real_time());

	step_say(step, skew > MAX_SKEW ? VERDICT_FAILED : VERDICT_OK,
		 "%" G_GINT64_FORMAT " s from ours%s", skew / G_USEC_PER_SEC,
		 skew > MAX_SKEW ? ", which breaks Kerberos and misjudges when accounts expire; "
				   "synchronise this host with the domain by NTP"
				 : "");
	return true;
}

/* One login tests both steps, since each failed one counts towards a lockout. */
static bool check_login(struct checkup *checkup, const struct tg_domain_settings *domain,
			const char *url)
{
	struct step tls = { &checkup->report, "TLS", url },
		    bind = { &checkup->report, "LDAP bind", url };
	g_autoptr(GError) error = NULL;

	if (g_hash_table_contains(checkup->refused_logins, domain->user)) {
		step_say(bind, VERDICT_SKIPPED, "another try could lock %s", domain->user);
		return false;
	}
	if (is_closed_to_us(domain->password_file ?: domain->keytab)) {
		step_say(bind, VERDICT_SKIPPED,
			 "this user may not read its secret; run check as root");
		return false;
	}
	if (domain->password_file != NULL)
		tg_secret_free(tg_secret_read(domain->password_file, &error));
	if (error != NULL)
		return step_end(bind, error, NULL);
	if (!tg_controller_log_in(domain, url, &error) && tg_error_is(error, TG_ERROR_DENIED))
		g_hash_table_add(checkup->refused_logins, g_strdup(domain->user));
	if (domain->password_file == NULL)
		step_say(tls, VERDICT_SKIPPED, "Kerberos encrypts this connection");
	else if (error == NULL || tg_error_is(error, TG_ERROR_DENIED))
		step_say(tls, VERDICT_OK, "its certificate is trusted");
	else
		return step_say(tls, VERDICT_FAILED, "%s%s", error->message,
				tg_error_is(error, TG_ERROR_UNAVAILABLE)
					? "; give the controller a certificate"
					: "");
	return step_end(bind, error, domain->user);
}

bool check_domain(struct checkup *checkup, struct tg_domain *domain)
{
	const struct tg_domain_settings *settings = tg_domain_settings(domain);
	bool bound = false;

	for (const char *const *url = settings->url; *url != NULL; url++)
		bound |= check_clock(checkup, settings, *url) &&
			 check_login(checkup, settings, *url);
	return bound;
}
