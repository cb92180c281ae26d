#pragma once

#include <ndr.h>

#include <gen_ndr/security.h>

/* Between Samba's SIDs and text. Both return NULL for what is no SID. */
struct dom_sid *dom_sid_from_text(TALLOC_CTX *owner, const char *text);
char *dom_sid_to_text(const struct dom_sid *sid);
