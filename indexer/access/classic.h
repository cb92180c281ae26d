#pragma once

#include <trimgate/gates.h>
#include <trimgate/json.h>

/*
 * Sets allow_token_LEVEL and deny_token_LEVEL in fields. Under ManifoldCF's filter they may hide
 * more than the gates do, but never less.
 */
void classic_set_level(json_t *fields, const char *level, const tg_gates *gates);
