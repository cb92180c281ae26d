#pragma once

#include <stdbool.h>

/*
 * Writes a number as a spreadsheet shows it under a format code such as "#,##0.00" or "d mmm yy"
 * (ECMA-376 part 1, 18.8.31). Only the code's first section is used. Names are in English.
 */
char *number_format(double number, const char *code, bool dates_from_1904);
