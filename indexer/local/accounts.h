#pragma once

#include "access/check.h"
#include "permissions.h"
#include "settings.h"

/*
 * Which directory accounts stand behind Unix users and groups, for the length of one pass. Calls
 * fail only if NSS or the directory could not be asked.
 */
struct accounts;

/* settings must outlive the result. */
struct accounts *accounts_new(const struct local_settings *settings, GError **error);
void accounts_free(struct accounts *accounts);

/* Both add a step, and make the trustees know its holders. */
bool accounts_add_grant(struct accounts *accounts, struct check *check, const struct grant *grant,
			GError **error);
bool accounts_add_name(struct accounts *accounts, struct check *check, const char *directory_name,
		       enum ace_effect effect, GError **error);

trustee_table *accounts_trustees(const struct accounts *accounts);

/* The check for an item of unix_accounts. */
bool accounts_check_statement(const char *item, GError **error);
