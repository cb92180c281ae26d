#include "spool.h"

#include <trimgate/error.h>

#include <sqlite3.h>
#include <string.h>

struct spool {
	sqlite3 *db;
	sqlite3_stmt *add, *find, *each;
};

struct spool *spool_new(void)
{
	struct spool *spool = g_new0(struct spool, 1);

	/* Without a name, SQLite makes a file only once its cache is full, and removes it. A
	 * failure here shows when a statement is first used. */
	sqlite3_open("", &spool->db);
	sqlite3_exec(spool->db,
		     "PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE rows (key TEXT, cells BLOB);"
		     "CREATE INDEX by_key ON rows (key)",
		     NULL, NULL, NULL);
	sqlite3_prepare_v2(spool->db, "INSERT INTO rows VALUES (?, ?)", -1, &spool->add, NULL);
	sqlite3_prepare_v2(spool->db, "SELECT cells FROM rows WHERE key = ? ORDER BY rowid", -1,
			   &spool->find, NULL);
	sqlite3_prepare_v2(spool->db, "SELECT cells FROM rows GROUP BY key", -1, &spool->each,
			   NULL);
	return spool;
}

void spool_free(struct spool *spool)
{
	if (spool == NULL)
		return;
	sqlite3_finalize(spool->add);
	sqlite3_finalize(spool->find);
	sqlite3_finalize(spool->each);
	sqlite3_close(spool->db);
	g_free(spool);
}

static json_t *row_of_cells(struct cells cells)
{
	json_t *row = json_object();

	for (struct cell name; cells_next(&cells, &name);)
		json_object_setn_new_nocheck(row, name.bytes, name.length,
					     cells_next_value(&cells));
	return row;
}

static bool run(sqlite3_stmt *statement, struct row_sink sink, GError **error)
{
	bool taken = true;
	int result = SQLITE_DONE;

	while (taken && (result = sqlite3_step(statement)) == SQLITE_ROW) {
		const char *bytes = sqlite3_column_blob(statement, 0);
		g_autoptr(json_t) row =
			row_of_cells((struct cells){ bytes, sqlite3_column_bytes(statement, 0) });

		taken = sink.take(row, sink.data, error);
	}
	sqlite3_reset(statement);
	return taken && (result == SQLITE_DONE ||
			 tg_fail(error, TG_ERROR_FAILED, "keeping rows in a temporary file: %s",
				 sqlite3_errstr(result)));
}

bool spool_add(struct spool *spool, const char *key, const json_t *row, GError **error)
{
	g_autoptr(GString) cells = g_string_new(NULL);
	const char *column;
	json_t *value;

	json_object_foreach ((json_t *)row, column, value) {
		cell_append(cells, (struct cell){ CELL_TEXT, column, strlen(column) });
		cell_append_value(cells, value);
	}
	sqlite3_bind_text(spool->add, 1, key, -1, SQLITE_STATIC);
	sqlite3_bind_blob64(spool->add, 2, cells->str, cells->len, SQLITE_STATIC);
	return run(spool->add, (struct row_sink){ 0 }, error);
}

bool spool_has(struct spool *spool, const char *key)
{
	sqlite3_bind_text(spool->find, 1, key, -1, SQLITE_STATIC);

	bool has = sqlite3_step(spool->find) == SQLITE_ROW;

	sqlite3_reset(spool->find);
	return has;
}

bool spool_find(struct spool *spool, const char *key, struct row_sink sink, GError **error)
{
	sqlite3_bind_text(spool->find, 1, key, -1, SQLITE_STATIC);
	return run(spool->find, sink, error);
}

bool spool_each(struct spool *spool, struct row_sink sink, GError **error)
{
	return run(spool->each, sink, error);
}
