#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/*
 * Reads a UTF-8 table as spreadsheets save it, a row at a time: with commas, semicolons or tabs,
 * any line ends, a byte-order mark, a title above the header, and empty rows. Spaces around a
 * cell are dropped unless it is quoted. Errors name the file and the line.
 */
struct tg_csv;

enum {
	TG_CSV_MAX_ROW = 16 << 20, /* bytes */
	TG_CSV_MAX_COLUMNS = 16384,
	TG_CSV_MAX_TITLE_ROWS = 50,
};

/* The header is the first row that names all of the required columns, in any case and order. */
struct tg_csv *tg_csv_open(const char *path, const char *const *required, GError **error);

/* The same for a seekable stream, which it takes over. Errors call it name. */
struct tg_csv *tg_csv_open_stream(FILE *file, const char *name, const char *const *required,
				  GError **error);
void tg_csv_close(struct tg_csv *csv);
typedef struct tg_csv tg_csv;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_csv, tg_csv_close)

/* The header's names as written, NULL-terminated. One may be empty, as above row numbers. */
const char *const *tg_csv_columns(const struct tg_csv *csv);

/* Returns the index of the column with this name in any letter case, or -1. */
int tg_csv_column(const struct tg_csv *csv, const char *name);

/* Gives one cell for each column, valid until the next call, or NULL after the last row. */
bool tg_csv_next(struct tg_csv *csv, const char *const **row_out, GError **error);

/* The line where the latest row began. */
size_t tg_csv_line(const struct tg_csv *csv);

/* Sets TG_ERROR_INVALID at that line. Returns false. */
bool tg_csv_fail(const struct tg_csv *csv, GError **error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
