#pragma once

#include "records/fields.h"

#include <trimgate/json.h>

enum date_order {
	DATE_ORDER_AUTO,
	DATE_ORDER_DMY,
	DATE_ORDER_MDY,
};

enum decimal_mark {
	DECIMAL_MARK_AUTO,
	DECIMAL_MARK_POINT,
	DECIMAL_MARK_COMMA,
};

/* How a feed writes the values that could be read in two ways. */
struct notation {
	enum date_order date_order;
	enum decimal_mark decimal_mark;
};

/* Reads a value as people and spreadsheets write it, and returns it as Solr takes it. */
json_t *cell_parse(const char *text, enum field_type type, const struct notation *notation,
		   GError **error);
