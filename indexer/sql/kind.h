#pragma once

#include "source/source.h"

/* Rows of SQL databases, as a data-config.xml describes them. Its settings are sql_settings. */
extern const struct source_kind sql_kind;
