#pragma once

#include <trimgate/domain.h>

/*
 * Notices deleted accounts, groups and trusts, which a change feed hides from an ordinary account.
 * It lists the domain after each write, in at most a twentieth of its own thread's time.
 */
struct census;

/* note_deletion is called on the census's thread. */
struct census *census_start(struct tg_domain *domain, void (*note_deletion)(void *data),
			    void *data);
void census_stop(struct census *census);

/* Takes each entry of the change feed, to learn what exists. */
void census_enrol(struct census *census, const struct tg_ldap_entry *changed);
void census_note_write(struct census *census);
