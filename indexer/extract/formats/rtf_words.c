#include "rtf_words.h"

#include "extract/parse/charset.h"

#include <stdlib.h>

/* Sorted by name. */
static const struct rtf_word words[] = {
	{ "annotation", PARAGRAPHS },
	{ "ansicpg", CODE_PAGE },
	{ "atnauthor", PARAGRAPHS },
	{ "author", DESTINATION, TO_AUTHOR },
	{ "bin", BINARY },
	{ "bullet", CHARACTER, 0x2022 },
	{ "cell", CHARACTER, ' ' },
	{ "colortbl", DESTINATION, TO_NOWHERE },
	{ "column", CHARACTER, '\n' },
	{ "cpg", FONT_CODE_PAGE },
	{ "deff", DEFAULT_FONT },
	{ "do", PARAGRAPHS },
	{ "emdash", CHARACTER, 0x2014 },
	{ "emspace", CHARACTER, ' ' },
	{ "endash", CHARACTER, 0x2013 },
	{ "enspace", CHARACTER, ' ' },
	{ "f", FONT },
	{ "fcharset", FONT_CHARSET },
	{ "fldinst", DESTINATION, TO_NOWHERE },
	{ "fonttbl", DESTINATION, TO_FONTS },
	{ "footer", PARAGRAPHS },
	{ "footerf", PARAGRAPHS },
	{ "footerl", PARAGRAPHS },
	{ "footerr", PARAGRAPHS },
	{ "footnote", PARAGRAPHS },
	{ "header", PARAGRAPHS },
	{ "headerf", PARAGRAPHS },
	{ "headerl", PARAGRAPHS },
	{ "headerr", PARAGRAPHS },
	{ "info", DESTINATION, TO_INFO },
	{ "ldblquote", CHARACTER, 0x201C },
	{ "line", CHARACTER, '\n' },
	{ "listtable", DESTINATION, TO_NOWHERE },
	{ "lquote", CHARACTER, 0x2018 },
	{ "mac", CODE_PAGE, CODE_PAGE_MAC },
	{ "nestcell", CHARACTER, ' ' },
	{ "nonshppict", DESTINATION, TO_NOWHERE },
	{ "objdata", DESTINATION, TO_OBJECT },
	{ "page", CHARACTER, '\n' },
	{ "par", CHARACTER, '\n' },
	{ "pc", CODE_PAGE, 437 },
	{ "pca", CODE_PAGE, 850 },
	{ "pict", DESTINATION, TO_NOWHERE },
	{ "plain", PLAIN },
	{ "rdblquote", CHARACTER, 0x201D },
	{ "row", CHARACTER, '\n' },
	{ "rquote", CHARACTER, 0x2019 },
	{ "sect", CHARACTER, '\n' },
	{ "shpinst", PARAGRAPHS },
	{ "shprslt", DESTINATION, TO_NOWHERE },
	{ "sp", DESTINATION, TO_NOWHERE },
	{ "stylesheet", DESTINATION, TO_NOWHERE },
	{ "tab", CHARACTER, ' ' },
	{ "title", DESTINATION, TO_TITLE },
	{ "u", UNICODE },
	{ "uc", UNICODE_SKIP },
	{ "ud", DESTINATION, TO_TEXT },
	{ "upr", DESTINATION, TO_UNICODE },
};

static const uint16_t charset_code_pages[256] = {
	[77] = 10000, [78] = 10001, [79] = 949,	  [80] = 936,	[81] = 950,   [88] = 10029,
	[89] = 10007, [128] = 932,  [129] = 949,  [130] = 1361, [134] = 936,  [136] = 950,
	[161] = 1253, [162] = 1254, [163] = 1258, [177] = 1255, [178] = 1256, [186] = 1257,
	[204] = 1251, [222] = 874,  [238] = 1250, [254] = 437,	[255] = 850,
};

static int compare_word(const void *name, const void *word)
{
	return strcmp(name, ((const struct rtf_word *)word)->name);
}

const struct rtf_word *rtf_word_find(const char *name)
{
	return bsearch(name, words, G_N_ELEMENTS(words), sizeof(*words), compare_word);
}

unsigned rtf_charset_code_page(uint8_t charset)
{
	return charset_code_pages[charset];
}
