#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TG_SID_EVERYONE "S-1-1-0"
#define TG_SID_NETWORK "S-1-5-2"
#define TG_SID_AUTHENTICATED_USERS "S-1-5-11"
#define TG_SID_BUILTIN_PREFIX "S-1-5-32-"

/* Returns the text form of exactly one binary SID (MS-DTYP 2.4.2.2), or NULL. */
char *tg_sid_decode(const uint8_t *bytes, size_t length);

/* Returns the binary form, or NULL unless the text is a SID as tg_sid_decode() writes it. */
GBytes *tg_sid_encode(const char *text);

bool tg_sid_is_valid(const char *text);
