#pragma once

#include "commands/commands.h"
#include "options.h"

/* Writes a first configuration. It runs without one, so invocation->settings is NULL. */
bool command_init(const struct invocation *invocation, GError **error);

/* Creates the collection, or adds the fields that it lacks. */
bool command_setup(const struct invocation *invocation, GError **error);
