#pragma once

#include "workbook.h"

#include "extract/parse/package.h"

/* The vocabularies of Office Open XML differ in which elements hold text. */
enum ooxml_vocabulary {
	OOXML_PROSE,	/* Word's parts, slides, drawings, diagrams and comments */
	OOXML_TEMPLATE, /* masters and layouts, whose placeholders hold only prompts */
	OOXML_CHART,
	OOXML_STYLES,
	OOXML_SHEET, /* and the shared strings */
};

/* Adds the text of one part, or defines in the workbook what the part holds. */
void ooxml_text_read(struct parse *parse, struct workbook *workbook, struct package *package,
		     const char *name, enum ooxml_vocabulary vocabulary);
