#include "odbc.h"

#include "sql/dih/dates.h"
#include "sql/row.h"
#include "worker/channel.h"

#include <trimgate/error.h>

#include <sql.h>
#include <sqlext.h>
#include <string.h>

enum {
	REPLY_SIZE = 32 << 10,
	FIRST_READ_SIZE = 8 << 10,
	MAX_PREPARED = 64,
	MAX_NAME_SIZE = 512,
	LOGIN_TIMEOUT_SECONDS = 30,
};

struct session {
	int channel;
	SQLHENV environment;
	SQLHDBC connection;
	GHashTable *prepared; /* SQLHSTMT by its SQL, since a nested entity repeats one */
	GString *value;
	GString *reply;
	GTimeZone *zone; /* PostgreSQL's, once a column has needed it */
};

struct column {
	enum cell_type type;
	bool is_date;
	bool is_instant; /* a timestamptz, which its driver gives without the offset */
};

/* The driver reads these when the statement runs. */
struct parameter {
	SQLLEN length;
	int64_t number;
};

static bool fail(SQLSMALLINT type, SQLHANDLE handle, GError **error)
{
	SQLCHAR state[SQL_SQLSTATE_SIZE + 1] = "", text[SQL_MAX_MESSAGE_LENGTH] = "no reason given";

	SQLGetDiagRec(type, handle, 1, state, NULL, text, sizeof(text), NULL);

	g_autofree char *message = g_utf8_make_valid((char *)text, -1);
	/* A lost connection, a timeout, and PostgreSQL shutting down. */
	bool is_outage = type != SQL_HANDLE_STMT ||
			 g_regex_match_simple("^(08|HYT|57P)", (char *)state, 0, 0);

	return tg_fail(error, is_outage ? TG_ERROR_UNAVAILABLE : TG_ERROR_INVALID, "%s",
		       g_strstrip(g_strdelimit(message, "\n", ' ')));
}

static bool check(SQLRETURN result, SQLHSTMT statement, GError **error)
{
	return SQL_SUCCEEDED(result) || result == SQL_NO_DATA ||
	       fail(SQL_HANDLE_STMT, statement, error);
}

static bool session_reply(struct session *session, const GPtrArray *names, bool is_last,
			  GError **error)
{
	GString *cells = session->reply;
	GVariant *reply = g_variant_new(
		"(@as@ayb)",
		g_variant_new_strv(names ? (const char **)names->pdata : NULL,
				   names ? names->len : 0),
		g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, cells->str, cells->len, 1), is_last);

	g_string_truncate(cells, 0);
	return channel_send(session->channel, reply, error);
}

static bool session_connect(struct session *session, const char *address, GError **error)
{
	SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &session->environment);
	SQLSetEnvAttr(session->environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3, 0);
	SQLAllocHandle(SQL_HANDLE_DBC, session->environment, &session->connection);
	SQLSetConnectAttr(session->connection, SQL_ATTR_LOGIN_TIMEOUT,
			  (SQLPOINTER)LOGIN_TIMEOUT_SECONDS, 0);
	if (!SQL_SUCCEEDED(SQLDriverConnect(session->connection, NULL, (SQLCHAR *)address, SQL_NTS,
					    NULL, 0, NULL, SQL_DRIVER_NOPROMPT)))
		return fail(SQL_HANDLE_DBC, session->connection, error);
	return session_reply(session, NULL, true, error);
}

static void statement_release(void *statement)
{
	SQLFreeHandle(SQL_HANDLE_STMT, statement);
}

static SQLHSTMT session_prepare(struct session *session, const char *sql, GError **error)
{
	SQLHSTMT statement = g_hash_table_lookup(session->prepared, sql);

	if (statement != NULL)
		return statement;
	if (g_hash_table_size(session->prepared) == MAX_PREPARED)
		g_hash_table_remove_all(session->prepared);
	if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, session->connection, &statement))) {
		fail(SQL_HANDLE_DBC, session->connection, error);
		return NULL;
	}
	g_hash_table_insert(session->prepared, g_strdup(sql), statement);
	return check(SQLPrepare(statement, (SQLCHAR *)sql, SQL_NTS), statement, error) ? statement
										       : NULL;
}

static SQLRETURN bind_cell(SQLHSTMT statement, SQLUSMALLINT position, struct cell cell,
			   struct parameter *parameter)
{
	bool is_bytes = cell.type == CELL_BYTES;

	if (cell.type == CELL_INTEGER) {
		g_autofree char *digits = g_strndup(cell.bytes, cell.length);

		parameter->number = g_ascii_strtoll(digits, NULL, 10);
		return SQLBindParameter(statement, position, SQL_PARAM_INPUT, SQL_C_SBIGINT,
					SQL_BIGINT, 0, 0, &parameter->number, 0, NULL);
	}
	parameter->length = cell.type == CELL_NULL ? SQL_NULL_DATA : (SQLLEN)cell.length;
	return SQLBindParameter(statement, position, SQL_PARAM_INPUT,
				is_bytes ? SQL_C_BINARY : SQL_C_CHAR,
				is_bytes ? SQL_VARBINARY : SQL_VARCHAR, MAX(cell.length, 1), 0,
				(char *)cell.bytes, (SQLLEN)cell.length, &parameter->length);
}

static bool execute(SQLHSTMT statement, struct cells cells, GPtrArray *parameters, GError **error)
{
	for (struct cell cell; cells_next(&cells, &cell);) {
		struct parameter *parameter = g_new0(struct parameter, 1);

		g_ptr_array_add(parameters, parameter);
		if (!check(bind_cell(statement, parameters->len, cell, parameter), statement,
			   error))
			return false;
	}
	return check(SQLExecute(statement), statement, error);
}

static struct column column_of_type(SQLSMALLINT type)
{
	switch (type) {
	case SQL_TINYINT:
	case SQL_SMALLINT:
	case SQL_INTEGER:
	case SQL_BIGINT:
		return (struct column){ CELL_INTEGER };
	case SQL_BIT:
		return (struct column){ CELL_BOOLEAN };
	case SQL_BINARY:
	case SQL_VARBINARY:
	case SQL_LONGVARBINARY:
		return (struct column){ CELL_BYTES };
	default:
		return (struct column){ CELL_TEXT,
					type == SQL_TYPE_DATE || type == SQL_TYPE_TIMESTAMP };
	}
}

static bool is_timestamptz(SQLHSTMT statement, SQLUSMALLINT position)
{
	char type[MAX_NAME_SIZE] = "";

	SQLColAttribute(statement, position, SQL_DESC_TYPE_NAME, type, sizeof(type), NULL, NULL);
	return g_str_equal(type, "timestamptz");
}

static bool describe(SQLHSTMT statement, GPtrArray *names, GArray *columns, GError **error)
{
	SQLSMALLINT count = 0;
	SQLRETURN result = SQL_SUCCESS;

	/* A procedure may report counts of rows before its result. */
	while (SQL_SUCCEEDED(result) &&
	       SQL_SUCCEEDED(result = SQLNumResultCols(statement, &count)) && count == 0)
		result = SQLMoreResults(statement);
	for (SQLSMALLINT i = 1; SQL_SUCCEEDED(result) && i <= count; i++) {
		SQLCHAR name[MAX_NAME_SIZE] = "";
		SQLSMALLINT type = 0;

		result = SQLDescribeCol(statement, i, name, sizeof(name), NULL, &type, NULL, NULL,
					NULL);

		struct column column = column_of_type(type);

		column.is_instant = column.is_date && is_timestamptz(statement, i);
		g_array_append_val(columns, column);
		g_ptr_array_add(names, g_utf8_make_valid((char *)name, -1));
	}
	return check(result, statement, error);
}

/* Each call to SQLGetData() tells how much there was before it, if the driver knows. */
static bool read_value(SQLHSTMT statement, SQLUSMALLINT position, struct cell *cell, GString *value,
		       GError **error)
{
	bool is_bytes = cell->type == CELL_BYTES;

	for (size_t room = FIRST_READ_SIZE; room > 0;) {
		SQLLEN left = 0;

		g_string_set_size(value, cell->length + room);
		if (!check(SQLGetData(statement, position, is_bytes ? SQL_C_BINARY : SQL_C_CHAR,
				      value->str + cell->length, (SQLLEN)room + !is_bytes, &left),
			   statement, error))
			return false;
		if (left == SQL_NULL_DATA) {
			cell->type = CELL_NULL;
			break;
		}
		size_t whole = left == SQL_NO_TOTAL ? 3 * room : (size_t)left;

		cell->length += MIN(whole, room);
		room = MIN(whole - MIN(whole, room), ODBC_MAX_VALUE_SIZE + 1 - cell->length);
	}
	cell->bytes = g_string_truncate(value, cell->length)->str;
	return true;
}

static GTimeZone *session_read_zone(struct session *session)
{
	SQLHSTMT statement = NULL;
	char name[MAX_NAME_SIZE] = "";

	SQLAllocHandle(SQL_HANDLE_STMT, session->connection, &statement);
	if (SQL_SUCCEEDED(SQLExecDirect(statement, (SQLCHAR *)"SHOW timezone", SQL_NTS)) &&
	    SQL_SUCCEEDED(SQLFetch(statement)))
		SQLGetData(statement, 1, SQL_C_CHAR, name, sizeof(name), NULL);
	statement_release(statement);
	return name[0] != '\0' ? g_time_zone_new_identifier(name) : NULL;
}

static bool session_add_offset(struct session *session, struct cell *cell, GError **error)
{
	session->zone = session->zone ?: session_read_zone(session);
	if (session->zone == NULL)
		return tg_fail(error, TG_ERROR_FAILED, "the database's time zone is not known");

	g_autoptr(GDateTime) date = date_parse(cell->bytes, session->zone);
	g_autofree char *offset = date != NULL ? g_date_time_format(date, "%:z") : NULL;

	cell->bytes = g_string_append(session->value, offset ?: "")->str;
	cell->length = session->value->len;
	return true;
}

static bool session_read_row(struct session *session, SQLHSTMT statement, const GArray *columns,
			     GError **error)
{
	for (size_t i = 0; i < columns->len; i++) {
		struct column column = g_array_index(columns, struct column, i);
		struct cell cell = { column.type };

		if (!read_value(statement, i + 1, &cell, session->value, error))
			return false;
		if (column.is_date && date_is_zero(cell.bytes))
			cell = (struct cell){ CELL_NULL };
		if (column.is_instant && cell.type != CELL_NULL &&
		    !session_add_offset(session, &cell, error))
			return false;
		cell_append(session->reply, cell);
	}
	return true;
}

static bool session_send_rows(struct session *session, SQLHSTMT statement, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct column));
	SQLRETURN result = SQL_NO_DATA;

	if (!describe(statement, names, columns, error))
		return false;
	while (columns->len > 0 && SQL_SUCCEEDED(result = SQLFetch(statement))) {
		if (!session_read_row(session, statement, columns, error))
			return false;
		if (session->reply->len >= REPLY_SIZE &&
		    !session_reply(session, names, false, error))
			return false;
	}
	return check(result, statement, error) && session_reply(session, names, true, error);
}

static bool session_query(struct session *session, const char *sql, struct cells cells,
			  GError **error)
{
	g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(g_free);
	SQLHSTMT statement = session_prepare(session, sql, error);

	if (statement == NULL || !execute(statement, cells, parameters, error) ||
	    !session_send_rows(session, statement, error)) {
		g_hash_table_remove(session->prepared, sql);
		g_string_truncate(session->reply, 0);
		return false;
	}
	SQLFreeStmt(statement, SQL_CLOSE);
	SQLFreeStmt(statement, SQL_RESET_PARAMS);
	return true;
}

static bool session_answer(struct session *session)
{
	bool broken = false;
	g_autoptr(GVariant) request =
		channel_receive(session->channel, ODBC_REQUEST_TYPE, &broken, NULL);
	g_autoptr(GVariant) parameters = NULL;
	g_autoptr(GError) error = NULL;
	const char *text = NULL;
	struct cells cells;

	if (request == NULL)
		return false;
	g_variant_get(request, "(&s@ay)", &text, &parameters);
	cells.bytes = g_variant_get_fixed_array(parameters, &cells.length, 1);

	bool done = session->connection == NULL ? session_connect(session, text, &error)
						: session_query(session, text, cells, &error);

	return done || channel_send_error(session->channel, error, NULL);
}

static void serve(int channel)
{
	struct session session = {
		.channel = channel,
		.prepared =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, statement_release),
		.value = g_string_new(NULL),
		.reply = g_string_new(NULL),
	};

	while (session_answer(&session))
		continue;
	g_hash_table_unref(session.prepared);
	SQLDisconnect(session.connection);
	SQLFreeHandle(SQL_HANDLE_DBC, session.connection);
	SQLFreeHandle(SQL_HANDLE_ENV, session.environment);
	g_clear_pointer(&session.zone, g_time_zone_unref);
	g_string_free(session.value, TRUE);
	g_string_free(session.reply, TRUE);
}

const struct child_role odbc_role = { "odbc", serve };
