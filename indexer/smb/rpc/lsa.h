#pragma once

#include "rpc.h"
#include "smb/account.h"

/* MS-LSAD and MS-LSAT, in the calls that need no more than an ordinary account. */

enum lsa_domain {
	LSA_JOINED_DOMAIN,
	LSA_OWN_ACCOUNTS, /* on a domain controller, the same as the one above */
};

/* Returns "" for the joined domain of a server that has none. */
char *lsa_domain_sid(struct rpc *rpc, enum lsa_domain which, GError **error);

/* Fills one account for each SID. */
bool lsa_find_sids(struct rpc *rpc, const char *const *sids, struct account *accounts_out,
		   GError **error);

/* A name that the server does not know is TG_ERROR_NOT_FOUND. */
char *lsa_find_name(struct rpc *rpc, const char *name, GError **error);
