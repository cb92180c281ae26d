#pragma once

#include "source/source.h"

/* Sources in folders of this machine. */
extern const struct source_kind local_kind;
