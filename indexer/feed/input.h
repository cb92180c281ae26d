#pragma once

#include <trimgate/json.h>

#include <stdbool.h>
#include <stdio.h>

/* The rows of a feed, in CSV or JSON Lines. Errors name the line. */
struct input;

/* Takes over the file, which must be seekable. name is for errors. */
struct input *input_open(FILE *file, const char *name, GError **error);
void input_close(struct input *input);
typedef struct input input;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(input, input_close)

/* The names in the header, or NULL for JSON Lines. */
const char *const *input_columns(const struct input *input);

/* Gives a new object with a value for each column, or NULL after the last row. */
bool input_next(struct input *input, json_t **row_out, GError **error);

/* Puts the name and the latest row's line before an error. Returns false. */
bool input_blame(const struct input *input, GError **error);
