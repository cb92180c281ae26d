#pragma once

#include "dialect.h"
#include "sql/dih/template.h"

/* SQL with a "?" for each parameter. */
typedef struct query {
	GString *sql;
	GString *parameters; /* cells */
} query;

struct query query_new(const char *sql);
void query_clear(struct query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(query, query_clear)

/*
 * SQL with ${variables}, which become parameters. A string that holds variables becomes one
 * parameter as a whole. Where SQL takes no parameter, as in a table's name, a value must be a plain
 * word. This module does no I/O.
 */
struct statement;

struct statement *statement_parse(const char *sql, const struct dialect *dialect, GError **error);
void statement_free(struct statement *statement);
typedef struct statement statement;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(statement, statement_free)

/* As it was written. */
const char *statement_text(const struct statement *statement);

/* As for a template. */
bool statement_check(const struct statement *statement, const struct scope *scope, GError **error);
bool statement_uses(const struct statement *statement, const char *space);

/* An array gives a list of parameters. Clear *query_out whether or not this succeeds. */
bool statement_bind(const struct statement *statement, const struct scope *scope,
		    struct query *query_out, GError **error);
