#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Confines this process, which must have one thread, for good. It can then compute, read the
 * descriptors that it is given, talk on channel, and take up to memory more bytes. It can open
 * poppler's character tables where the kernel has Landlock, and no file otherwise.
 *
 * After a failure the process must not parse anything.
 */
bool sandbox_enter(int channel, int64_t memory, GError **error);
