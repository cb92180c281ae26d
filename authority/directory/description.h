#pragma once

#include "membership.h"

#include <trimgate/directory.h>
#include <trimgate/json.h>

/*
 * Returns {"user": {token, name}, "groups": [{token, name, via}]}, where via lists the tokens of
 * the group's direct members that the user is or holds.
 */
json_t *description_read(const struct tg_directory *directory, const struct tg_account *account,
			 const struct membership *membership, GError **error);
