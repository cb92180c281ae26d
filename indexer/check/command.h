#pragma once

#include "commands/commands.h"

/* Tests every connection and right, and changes nothing. */
bool command_check(const struct invocation *invocation, GError **error);
