#pragma once

#include <glib.h>

enum account_kind {
	ACCOUNT_UNKNOWN, /* deleted, or in a domain that the server cannot reach */
	ACCOUNT_USER,
	ACCOUNT_GROUP,
	ACCOUNT_LOCAL_GROUP, /* of a server or of a domain */
	ACCOUNT_OTHER,
};

/* What a file server says of a SID. The strings are interned, and "" where it is unknown. */
struct account {
	enum account_kind kind;
	const char *name; /* DOMAIN\name */
	/* Of the domain that has the account. For a SID from sIDHistory that is its new one. */
	const char *domain_sid;
};
