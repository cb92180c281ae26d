#pragma once

#include <glib.h>
#include <stdint.h>

/* Returns the microseconds to wait after a failure, given the wait before it, or 0. */
int64_t back_off_next(int64_t previous, const GError *cause);
