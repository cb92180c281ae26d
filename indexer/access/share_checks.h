#pragma once

#include "check.h"
#include "roster.h"

/*
 * Returns the checks for connecting to a share: its ACL, and the users that the admin states.
 * acl is NULL if it has never been read.
 */
check_list *share_checks_new(const struct access_settings *settings,
			     const struct server_facts *facts, const char *acl,
			     struct roster *roster, GError **error);
