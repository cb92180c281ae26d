#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * A Kerberos ticket from a keytab, in a cache of its own. A key that the KDC refuses is
 * TG_ERROR_DENIED, a missing key or account TG_ERROR_CONFIG, and the rest TG_ERROR_UNAVAILABLE.
 */
struct tg_ticket;

/* name is account@REALM. Without a cache_file, the cache is in memory. */
struct tg_ticket *tg_ticket_new(const char *name, const char *keytab, const char *cache_file,
				GError **error);

/* Destroys the cache. */
void tg_ticket_free(struct tg_ticket *ticket);
typedef struct tg_ticket tg_ticket;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_ticket, tg_ticket_free)

bool tg_ticket_renew(struct tg_ticket *ticket, GError **error);

/* As KRB5CCNAME and GSSAPI take it. */
const char *tg_ticket_cache(const struct tg_ticket *ticket);

/* In seconds since 1970. */
int64_t tg_ticket_expiry(const struct tg_ticket *ticket);
