#pragma once

#include <trimgate/principal.h>
#include <trimgate/solr.h>

/*
 * Counts by folder the indexed files that a reader finds. A reader of NULL stands for a user of
 * any one domain who is in no group but Domain Users.
 */
json_t *exposure_report(const struct tg_solr_settings *settings, const struct tg_holdings *reader,
			GError **error);
