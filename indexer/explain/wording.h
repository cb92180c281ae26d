#pragma once

#include "subject.h"

/* One sentence that answers the question, from a report of report.h. */
char *wording_summary(json_t *report);

/* Returns the lines of the whole report, which may hold any characters. */
char **wording_lines(json_t *report, const struct subject *subject);
