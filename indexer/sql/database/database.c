#include "database.h"

#include "sql/dih/dates.h"
#include "sql/query/lexer.h"

#include <trimgate/error.h>
#include <trimgate/log.h>

enum {
	FETCH_SIZE = 1000,
	FETCH_SIZE_WITH_BLOBS = 8,
	RANGE_BYTES = 16 << 20,
	MAX_RANGE_ROWS = 100000,
};

/* A query with any of these may give other rows each time that it runs. */
#define UNREPEATABLE "@|\\b(LIMIT|OVER)\\b|\\b(RAND\\w*|UUID\\w*|NEXTVAL) *\\("

struct database {
	const struct address *address;
	struct link_host *host;
	size_t fetch_size;
	struct link *streams, *lookups;
};

/* The rows whose key is above low, and at most high. JSON null leaves an end open. */
typedef struct range {
	const struct query *whole;
	const char *key;
	json_t *low, *high;
} range;

static void range_clear(struct range *range)
{
	json_decref(range->low);
	json_decref(range->high);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(range, range_clear)

struct database *database_new(const struct address *address, bool has_blobs, struct link_host *host)
{
	size_t fetch_size = has_blobs ? FETCH_SIZE_WITH_BLOBS : FETCH_SIZE;
	struct database database = { address, host, fetch_size, link_new(address, fetch_size, host),
				     link_new(address, 0, host) };

	return g_memdup2(&database, sizeof(database));
}

void database_free(struct database *database)
{
	if (database == NULL)
		return;
	link_free(database->streams);
	link_free(database->lookups);
	g_free(database);
}

static struct query range_select(const struct range *range, const char *columns)
{
	struct query query = query_new("");

	g_string_printf(query.sql, "SELECT %s FROM (%s) ranged WHERE ", columns,
			range->whole->sql->str);
	g_string_append_len(query.parameters, range->whole->parameters->str,
			    (gssize)range->whole->parameters->len);
	if (!json_is_null(range->low)) {
		g_string_append_printf(query.sql, "ranged.%s > ? AND ", range->key);
		cell_append_value(query.parameters, range->low);
	}
	return query;
}

/* Ends the range after about so many rows. Rows with equal keys stay together. */
static bool range_find_end(struct range *range, struct link *link, size_t rows, GError **error)
{
	g_autofree char *key = g_strconcat("ranged.", range->key, NULL);
	g_auto(query) query = range_select(range, key);

	g_string_append_printf(query.sql, "%s IS NOT NULL ORDER BY 1 LIMIT 1 OFFSET %zu", key,
			       rows);
	range->high = link_value(link, &query, error);
	return range->high != NULL;
}

static bool range_read(const struct range *range, struct link *link, struct row_sink sink,
		       GError **error)
{
	g_auto(query) query = range_select(range, "*");

	if (json_is_null(range->high)) {
		g_string_append(query.sql, "1 = 1");
	} else {
		g_string_append_printf(query.sql, "(ranged.%s <= ? OR ranged.%s IS NULL)",
				       range->key, range->key);
		cell_append_value(query.parameters, range->high);
	}
	return link_run(link, &query, sink, error);
}

/* Reads a range and all after it, sizing each by the rows of the one before. */
static bool database_read_ranges(struct database *database, struct range *range,
				 struct row_sink sink, GError **error)
{
	for (;;) {
		struct link_host before = *database->host;

		if (!range_read(range, database->streams, sink, error))
			return false;
		if (json_is_null(range->high))
			return true;

		int64_t rows = RANGE_BYTES * (database->host->rows - before.rows) /
			       MAX(database->host->bytes - before.bytes, 1);

		json_decref(range->low);
		range->low = g_steal_pointer(&range->high);
		if (!range_find_end(range, database->streams, CLAMP(rows, 1, MAX_RANGE_ROWS),
				    error))
			return false;
	}
}

static bool needs_ranges(const struct dialect *dialect, const struct query *query)
{
	if (!dialect->buffers && !(dialect->buffers_with_parameters && query->parameters->len > 0))
		return false;

	g_autofree char *mask = sql_mask(query->sql->str, dialect, MASK_NOTHING);

	return !mask_has(mask, UNREPEATABLE);
}

bool database_stream(struct database *database, const struct query *query, const char *key,
		     struct row_sink sink, GError **error)
{
	if (key == NULL || !needs_ranges(database->address->dialect, query))
		return link_run(database->streams, query, sink, error);

	g_autofree char *quoted = g_strdup_printf("`%s`", key);
	g_auto(range) range = { query, quoted, json_null() };
	g_autoptr(GError) failure = NULL;

	if (range_find_end(&range, database->streams, database->fetch_size, &failure))
		return json_is_null(range.high)
			       ? link_run(database->streams, query, sink, error)
			       : database_read_ranges(database, &range, sink, error);
	if (!tg_error_is(failure, TG_ERROR_INVALID)) {
		if (failure != NULL)
			g_propagate_error(error, g_steal_pointer(&failure));
		return false;
	}
	if (!link_run(database->streams, query, sink, error))
		return false;
	tg_log(TG_LOG_INFO, "a result was held in memory, as it cannot be read in ranges of %s: %s",
	       key, failure->message);
	return true;
}

bool database_look_up(struct database *database, const struct query *query, struct row_sink sink,
		      GError **error)
{
	return link_run(database->lookups, query, sink, error);
}

/* Leaves *time as it is if the query yields none that is earlier. */
static bool database_lower_time(struct database *database, const char *sql, int64_t *time,
				GError **error)
{
	g_auto(query) query = query_new(sql);
	g_autoptr(json_t) value = link_value(database->streams, &query, error);
	g_autofree char *text = value_text(value);
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autoptr(GDateTime) date = text != NULL ? date_parse(text, utc) : NULL;

	if (date != NULL)
		*time = MIN(*time, g_date_time_to_unix(date) * G_USEC_PER_SEC);
	return value != NULL;
}

bool database_clock(struct database *database, int64_t *now_out, int64_t *settled_out,
		    GError **error)
{
	const struct dialect *dialect = database->address->dialect;
	int64_t now = G_MAXINT64;

	if (!database_lower_time(database, dialect->now, &now, error))
		return false;
	if (now == G_MAXINT64)
		return tg_fail(error, TG_ERROR_FAILED, "%s did not tell its time",
			       database->address->label);
	*now_out = *settled_out = now;
	/* It takes a right that an account for reading often lacks; delta_overlap covers for it. */
	if (dialect->oldest != NULL)
		database_lower_time(database, dialect->oldest, settled_out, NULL);
	return true;
}
