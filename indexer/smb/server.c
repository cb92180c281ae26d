#include "server.h"

const struct child_role server_role = { "server" };
