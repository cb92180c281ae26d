#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * A Kerberos ticket from a keytab, in a private cache that KRB5CCNAME names. Samba's clients cannot
 * use a keytab themselves. Only for a process with one thread.
 */
struct ticket;

/* user is name@domain. */
struct ticket *ticket_new(const char *user, const char *keytab_file, GError **error);
void ticket_free(struct ticket *ticket);

/* Whether half of its life has passed. */
bool ticket_is_stale(const struct ticket *ticket);
bool ticket_renew(struct ticket *ticket, GError **error);
