#pragma once

#include "settings.h"
#include "worker/child.h"

/* Asks a file server over RPC, from a child process, what libsmbclient cannot. */
extern const struct child_role server_role;
