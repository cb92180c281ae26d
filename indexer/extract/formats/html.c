#include "formats.h"

#include "extract/parse/charset.h"

#include <libxml/HTMLparser.h>

enum {
	PRESCAN_SIZE = 4096
};

struct page {
	struct parse *parse;
	size_t title_start;
	bool is_in_code;
};

static const char *attribute(const xmlChar **attributes, const char *name)
{
	for (; attributes != NULL && *attributes != NULL; attributes += 2)
		if (g_str_equal(attributes[0], name))
			return (const char *)attributes[1];
	return NULL;
}

static void separate(struct page *page, const char *name)
{
	if (NAME_IS(name, "td", "th"))
		parse_add_unit(page->parse, ' ');
	else if (!NAME_IS(name, "a", "abbr", "b", "big", "code", "del", "em", "font", "i", "ins",
			  "mark", "s", "small", "span", "strong", "sub", "sup", "tt", "u", "wbr"))
		parse_add_unit(page->parse, '\n');
}

static void on_start(void *context, const xmlChar *tag, const xmlChar **attributes)
{
	struct page *page = context;
	const char *name = (const char *)tag;

	separate(page, name);
	page->is_in_code = NAME_IS(name, "script", "style");
	if (g_str_equal(name, "title"))
		page->title_start = page->parse->text->len;
	else if (g_str_equal(name, "img"))
		parse_add_line(page->parse, attribute(attributes, "alt"));
	else if (g_str_equal(name, "meta") &&
		 g_ascii_strcasecmp(attribute(attributes, "name") ?: "", "author") == 0)
		parse_set_author(page->parse, attribute(attributes, "content"));
}

static void on_end(void *context, const xmlChar *tag)
{
	struct page *page = context;

	page->is_in_code = false;
	if (g_str_equal(tag, "title") && page->parse->title == NULL) {
		g_autofree char *title = parse_cut(page->parse, page->title_start);

		parse_set_title(page->parse, title);
	}
	separate(page, (const char *)tag);
}

static void on_text(void *context, const xmlChar *text, int size)
{
	struct page *page = context;

	if (!page->is_in_code)
		parse_add(page->parse, span_of(text, size));
}

/* The charset that the page declares near its start, or NULL. */
static char *declared_charset(struct span bytes)
{
	g_autoptr(GRegex) pattern =
		g_regex_new("<(?:meta[^>]+charset|\\?xml[^>]+encoding)\\s*=\\s*[\"']?"
			    "(?!utf-16|unicode)([\\w-]+)",
			    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match_full(pattern, (const char *)bytes.data, MIN(bytes.size, PRESCAN_SIZE), 0,
				0, &match, NULL))
		return NULL;
	return g_match_info_fetch(match, 1);
}

void html_read(struct parse *parse, struct span bytes, const char *charset)
{
	g_autofree char *declared = charset == NULL ? declared_charset(bytes) : NULL;
	g_autofree char *text = charset_decode(bytes, charset ?: declared);
	struct page page = { parse, parse->text->len };
	htmlParserCtxt *parser = htmlNewParserCtxt();

	parse_begin(parse, PARSER_HTML, "text/html");
	*parser->sax = (htmlSAXHandler){ .startElement = on_start,
					 .endElement = on_end,
					 .characters = on_text,
					 .ignorableWhitespace = on_text };
	parser->userData = &page;
	htmlCtxtReadDoc(parser, (xmlChar *)text + (g_str_has_prefix(text, "\uFEFF") ? 3 : 0), NULL,
			"UTF-8",
			HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
				HTML_PARSE_IGNORE_ENC);
	htmlFreeParserCtxt(parser);
}
