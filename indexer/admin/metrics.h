#pragma once

#include "daemon/daemon.h"

/* Appends each source's numbers to the page of /metrics. */
void admin_write_metrics(const struct crew *crew, GString *page);
