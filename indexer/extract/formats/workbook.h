#pragma once

#include "extract/parse/parse.h"

/* What the cells of an xls or xlsx file refer to: shared strings and number formats. */
struct workbook;

struct workbook *workbook_new(struct parse *parse);
void workbook_free(struct workbook *workbook);
typedef struct workbook workbook;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(workbook, workbook_free)

void workbook_use_1904_dates(struct workbook *workbook);
void workbook_define_format(struct workbook *workbook, unsigned format, const char *code);

/* Styles and strings are numbered in the order of their definition. */
void workbook_define_style(struct workbook *workbook, unsigned format);
void workbook_define_string(struct workbook *workbook, const char *text);

/* These add a cell to the parse's text. */
void workbook_add_string(struct workbook *workbook, size_t index);
void workbook_add_number(struct workbook *workbook, double number, size_t style);

/* Adds a page header or footer without its codes, such as &C and &"Arial,Bold". */
void workbook_add_margin(struct workbook *workbook, const char *text);
