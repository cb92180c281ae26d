#pragma once

#include "commands.h"

/* Prints what would be indexed for each local file that is named. */
bool command_extract(const struct invocation *invocation, GError **error);
