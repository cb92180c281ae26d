#pragma once

#include <stdint.h>

/*
 * One copy of each text, kept until the process ends. Thread-safe. Use these in place of GLib's
 * quarks, whose table leaks a copy of itself each time it grows.
 */

/* Equal texts give the same number, which is never 0. */
uint32_t tg_intern_number(const char *text);
const char *tg_interned_text(uint32_t number);

/* Equal texts give the same pointer. */
const char *tg_intern(const char *text);
