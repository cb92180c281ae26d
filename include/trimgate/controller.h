#pragma once

#include <trimgate/domain.h>

/* Questions to one domain controller, for setting up and checking. Each call connects anew. */

/* What a controller tells anyone. It is not authenticated, so it must decide no access. */
typedef struct tg_greeting {
	int64_t time; /* microseconds since 1970 */
	char *netbios_name;
	char *client_site; /* "" if our address is in no site */
} tg_greeting;

void tg_greeting_clear(struct tg_greeting *greeting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tg_greeting, tg_greeting_clear)

/* Uses the domain's dns_name and timeout alone, and sends no secret. */
bool tg_controller_greet(const struct tg_domain_settings *domain, const char *url,
			 struct tg_greeting *greeting_out, GError **error);

/* Logs in once as the domain's user. It fails as the calls of struct tg_domain do. */
bool tg_controller_log_in(const struct tg_domain_settings *domain, const char *url, GError **error);
