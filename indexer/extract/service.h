#pragma once

#include <stdbool.h>

/*
 * The sandboxed child. It receives the settings and answers "()" or an error. From then on it
 * receives one descriptor at a time, and answers each with what it found.
 */

/* Content type, title, author, text, and the two sets of a struct outcome. */
#define SERVICE_ANSWER_TYPE "(ssssuu)"

/* The parent's way to hand over a file. */
bool service_send_file(int channel, int fd);
