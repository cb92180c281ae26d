#pragma once

#include <csv.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* Splits a file into rows of cells, and counts its lines. It knows nothing of headers. */
struct rows {
	FILE *file;
	struct csv_parser parser;
	GString *line;
	size_t lines_read;

	GPtrArray *cells; /* of the latest row; none at the end of the file */
	size_t first_line;
	bool complete;
};

/* Takes over the file. */
struct rows *rows_new(FILE *file);
void rows_free(struct rows *rows);

/* Goes back to the start. Stray quotes are plain text until rows_be_strict(). */
void rows_restart(struct rows *rows, char separator);
void rows_be_strict(struct rows *rows);

/* Reads the next row that is not empty. */
bool rows_next(struct rows *rows, GError **error);
