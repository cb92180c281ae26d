#pragma once

#include "settings.h"

/* The parsers. Each has a version in outcome.c. */
enum parser {
	PARSER_TEXT,
	PARSER_HTML,
	PARSER_XML,
	PARSER_MAIL,
	PARSER_PDF,
	PARSER_RTF,
	PARSER_ZIP,
	PARSER_OOXML,
	PARSER_ODF,
	PARSER_EPUB,
	PARSER_OLE,
	PARSER_DOC,
	PARSER_XLS,
	PARSER_PPT,
	PARSER_MSG,
	PARSER_COUNT
};

/* Why text is missing. Of several, the admin is told the first. */
enum gap {
	GAP_FILE_SIZE,
	GAP_TIMEOUT,
	GAP_CRASH,
	GAP_ENCRYPTED,
	GAP_INFLATED_SIZE,
	GAP_TEXT_SIZE,
	GAP_NESTING,
	GAP_PART_COUNT,
	GAP_PART_SIZE,
	GAP_DAMAGED,
	GAP_ENCRYPTED_PART,
	GAP_DAMAGED_PART,
	GAP_SOLR_CELL_FAILED,
	GAP_UNKNOWN_TYPE,
	GAP_LEFT_TO_SOLR_CELL,
	GAP_UNKNOWN_PART,
	GAP_COUNT
};

/* How an extraction went: two sets, with a bit for each value of the enums above. */
struct outcome {
	uint32_t parsers;
	uint32_t gaps;
};

#define OUTCOME_BIT(value) (1U << (value))

/* In words for an admin; NULL if there is nothing to tell. */
const char *outcome_problem(struct outcome outcome);

/* Lists what the result depended on, such as "zip=1 pdf=2 max_text_size=4194304". */
char *outcome_recipe(struct outcome outcome, const struct extract_settings *settings);
bool recipe_is_current(const char *recipe, const struct extract_settings *settings);
