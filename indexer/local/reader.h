#pragma once

#include "settings.h"

/* The process that reads local folders. A volume is named by the path of a source's root. */
extern const struct child_role local_reader_role;

/* The caller releases its login. */
struct reader_recipe local_reader_recipe(const struct local_settings *settings);
