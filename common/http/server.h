#pragma once

#include "keyring.h"
#include "tls.h"

#include <trimgate/metrics.h>

enum {
	STATUS_LIMIT = 600
};

/* What one lane has answered. Each has its own, so that cores do not contend for them. */
struct tally {
	atomic_uint_fast64_t by_status[STATUS_LIMIT]; /* 0 stands for no answer */
	struct tg_histogram durations;
};

struct tg_server {
	const struct tg_listener_settings *settings;
	struct tg_service service;
	struct keyring *keyring;
	struct tls *tls; /* NULL for plain HTTP */
	_Atomic int64_t connections;
	atomic_size_t body_bytes; /* that requests hold in memory */
	size_t lane_count;
	struct lane **lanes;
	struct tally *tallies;
};
