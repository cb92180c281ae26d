#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Counts each account's attempts since its last good one. Thread-safe. */
struct attempts;

struct attempts *attempts_new(int64_t allowed, int64_t window);
void attempts_free(struct attempts *attempts);

/* Counts one, unless all that are allowed were made with less than the window after each. */
bool attempts_take(struct attempts *attempts, const char *account, int64_t now);
void attempts_forget(struct attempts *attempts, const char *account);
