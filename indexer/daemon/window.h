#pragma once

#include <glib.h>
#include <stdbool.h>

/* A time window is "22:00-06:00", "Sat-Sun" or "Mon-Fri 19:00-07:00", in local time. */

/* A setting's check. */
bool window_check(const char *window, GError **error);

/* Whether the time lies in one of the windows. Without windows, every time does. */
bool windows_contain(const char *const *windows, GDateTime *time);
