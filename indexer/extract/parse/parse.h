#pragma once

#include "extract/outcome.h"
#include "span.h"

enum {
	MAX_PROPERTY = 1000, /* bytes in a title, an author or a content type */
	MAX_PARTS = 20000,   /* files inside one file */
};

/* The reading of one file, with all the files inside it. Parsers add what they find to it. */
struct parse {
	const struct extract_settings *settings;
	const struct detector *detector;
	GString *text;
	char *content_type;
	char *title;
	char *author;
	struct outcome outcome;
	int depth; /* 0 in the file itself */
	int parts;
	int64_t inflated;
	gunichar2 high_surrogate;
};

struct parse *parse_new(const struct extract_settings *settings, const struct detector *detector);
void parse_free(struct parse *parse);
typedef struct parse parse;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(parse, parse_free)

/* Leaves the text trimmed, valid and within its limit. */
void parse_finish(struct parse *parse);

/* A parser calls this first. content_type may be NULL if it is not yet known. */
void parse_begin(struct parse *parse, enum parser parser, const char *content_type);
void parse_set_type(struct parse *parse, const char *content_type);
void parse_note_gap(struct parse *parse, enum gap gap);

/* Whether a limit has been reached, so that there is no point in reading on. */
bool parse_is_over(const struct parse *parse);

/* Counts unpacked bytes. Returns false past the limit. */
bool parse_inflate(struct parse *parse, size_t size);

/* Steps into a file inside the present one, if the limits allow. Only then must it be left. */
bool parse_enter(struct parse *parse);
void parse_leave(struct parse *parse);

/* These take UTF-8. Runs of blanks and control characters become one space or line break. */
void parse_add(struct parse *parse, struct span text);
void parse_add_line(struct parse *parse, const char *text); /* which may be NULL */

/* Joins surrogate pairs, also across calls. */
void parse_add_unit(struct parse *parse, gunichar2 unit);

/* Removes and returns the text that was added since it had this length. */
char *parse_cut(struct parse *parse, size_t start);

/* The first value stands, and NULL is none. Those of an inner file become text. */
void parse_set_title(struct parse *parse, const char *title);
void parse_set_author(struct parse *parse, const char *author);
