#pragma once

#include <trimgate/http_server.h>

/* Returns the name of the user who searches, and removes the parameters that name them. */
char *caller_take_user(tg_form *params, GError **error);
