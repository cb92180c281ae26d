#pragma once

#include <glib.h>
#include <stdbool.h>

/* Dates as databases print them, and in the patterns of Java's SimpleDateFormat. */

#define DATABASE_TIME_FORMAT "%Y-%m-%d %H:%M:%S"

/* Reads "2020-01-31", "2020-01-31 12:00:00.5" or ISO 8601. NULL for anything else. */
GDateTime *date_parse(const char *text, GTimeZone *zone);

/* Whether this is MySQL's way to say that there is no date: 0000-00-00, or a zero month or day. */
bool date_is_zero(const char *text);

/* In UTC, as Solr takes it. NULL outside the years 1 to 9999. */
char *date_for_solr(GDateTime *date);

/* Fails, naming the letter, for a pattern that the two calls below cannot follow. */
bool date_pattern_check(const char *pattern, GError **error);

/* Like Java, it passes over whatever follows the pattern. NULL if the text does not fit. */
GDateTime *date_pattern_parse(const char *pattern, const char *text, GTimeZone *zone);
char *date_pattern_format(const char *pattern, GDateTime *date);
