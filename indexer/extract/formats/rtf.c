#include "formats.h"
#include "rtf_words.h"

#include "extract/parse/charset.h"

/* Rich Text Format 1.9.1. */

enum {
	MAX_GROUPS = 1024,
	MAX_WORD = 32,
};

struct group {
	enum destination destination;
	int font;
	int unicode_skip;
	bool stands_apart;
	size_t text_start;
};

struct rtf {
	struct parse *parse;
	struct span input;
	struct group *group; /* the innermost of groups */
	struct group groups[MAX_GROUPS];
	GHashTable *font_code_pages;
	unsigned code_page;
	int default_font;
	int to_skip;	     /* the stand-ins of a Unicode character that are yet to come */
	bool is_optional;    /* after \*: a group that may be passed over if it is unknown */
	GByteArray *pending; /* bytes wait here, since a character may take several */
	GByteArray *object;
	int half_byte; /* of the object, or -1 */
};

static bool takes_text(const struct rtf *rtf)
{
	enum destination destination = rtf->group->destination;

	return destination == TO_TEXT || destination == TO_TITLE || destination == TO_AUTHOR;
}

static void flush(struct rtf *rtf)
{
	if (rtf->pending->len == 0)
		return;

	void *code_page =
		g_hash_table_lookup(rtf->font_code_pages, GINT_TO_POINTER(rtf->group->font));

	parse_add_encoded(rtf->parse, span_of(rtf->pending->data, rtf->pending->len),
			  GPOINTER_TO_UINT(code_page) ?: rtf->code_page);
	g_byte_array_set_size(rtf->pending, 0);
}

static void add_hex_digit(struct rtf *rtf, int digit)
{
	if (rtf->half_byte >= 0)
		g_byte_array_append(rtf->object, &(uint8_t){ rtf->half_byte << 4 | digit }, 1);
	rtf->half_byte = rtf->half_byte >= 0 ? -1 : digit;
}

static void add_byte(struct rtf *rtf, uint8_t byte)
{
	if (rtf->to_skip > 0)
		rtf->to_skip--;
	else if (takes_text(rtf))
		g_byte_array_append(rtf->pending, &byte, 1);
	else if (rtf->group->destination == TO_OBJECT && g_ascii_isxdigit(byte))
		add_hex_digit(rtf, g_ascii_xdigit_value(byte));
}

static void add_unit(struct rtf *rtf, gunichar2 unit)
{
	flush(rtf);
	if (takes_text(rtf))
		parse_add_unit(rtf->parse, unit);
}

/* MS-OLEDS 2.2.5: a version and a format, three names, and the object. */
static void read_object(struct rtf *rtf)
{
	struct span bytes = span_from(span_of(rtf->object->data, rtf->object->len), 8);
	struct span class_name = span_take(&bytes, span_u32(&bytes));

	span_take(&bytes, span_u32(&bytes));
	span_take(&bytes, span_u32(&bytes));

	struct span native = span_take(&bytes, span_u32(&bytes));

	if (span_starts_with(class_name, "Package"))
		ole_read_packaged(rtf->parse, native);
	else
		file_read_inner(rtf->parse, NULL, native);
	g_byte_array_set_size(rtf->object, 0);
	rtf->half_byte = -1;
}

static void open_group(struct rtf *rtf)
{
	flush(rtf);
	rtf->group[1] = rtf->group[0];
	rtf->group++;
	rtf->group->stands_apart = false;
	rtf->group->text_start = rtf->parse->text->len;
}

static void close_group(struct rtf *rtf)
{
	flush(rtf);
	if (rtf->group->stands_apart)
		add_unit(rtf, '\n');

	const struct group *closed = rtf->group--;

	if (closed->destination == rtf->group->destination)
		return;
	if (closed->destination == TO_OBJECT) {
		read_object(rtf);
	} else if (closed->destination == TO_TITLE || closed->destination == TO_AUTHOR) {
		g_autofree char *value = parse_cut(rtf->parse, closed->text_start);

		(closed->destination == TO_TITLE ? parse_set_title : parse_set_author)(rtf->parse,
										       value);
	}
}

static void set_font_code_page(struct rtf *rtf, unsigned code_page)
{
	if (rtf->group->destination == TO_FONTS)
		g_hash_table_insert(rtf->font_code_pages, GINT_TO_POINTER(rtf->group->font),
				    GUINT_TO_POINTER(code_page));
}

static void obey(struct rtf *rtf, const struct rtf_word *word, int number)
{
	struct group *group = rtf->group;

	flush(rtf);
	switch (word->action) {
	case CHARACTER:
		add_unit(rtf, word->value);
		break;
	case DESTINATION:
		if (group->destination != TO_NOWHERE &&
		    (group->destination != TO_UNICODE || word->value == TO_TEXT))
			group->destination = word->value;
		break;
	case PARAGRAPHS:
		add_unit(rtf, '\n');
		group->stands_apart = true;
		break;
	case BINARY: {
		struct span bytes = span_take(&rtf->input, MAX(number, 0));

		if (group->destination == TO_OBJECT)
			g_byte_array_append(rtf->object, bytes.data, bytes.size);
		break;
	}
	case CODE_PAGE:
		rtf->code_page = word->value ?: number;
		break;
	case DEFAULT_FONT:
		rtf->default_font = group->font = number;
		break;
	case FONT:
		group->font = number;
		break;
	case FONT_CHARSET:
		set_font_code_page(rtf, rtf_charset_code_page(number));
		break;
	case FONT_CODE_PAGE:
		set_font_code_page(rtf, number);
		break;
	case PLAIN:
		group->font = rtf->default_font;
		break;
	case UNICODE:
		add_unit(rtf, number);
		rtf->to_skip = group->unicode_skip;
		break;
	case UNICODE_SKIP:
		group->unicode_skip = number;
		break;
	}
}

static char peek(const struct rtf *rtf)
{
	return span_number_at(rtf->input, 0, 1);
}

static bool take_if(struct rtf *rtf, char wanted)
{
	return peek(rtf) == wanted && span_u8(&rtf->input);
}

static void read_word(struct rtf *rtf)
{
	char name[MAX_WORD + 1] = "";
	int64_t number = 0;

	for (size_t i = 0; i < MAX_WORD && g_ascii_isalpha(peek(rtf)); i++)
		name[i] = span_u8(&rtf->input);

	int sign = take_if(rtf, '-') ? -1 : 1;

	while (g_ascii_isdigit(peek(rtf))) {
		number = number * 10 + (span_u8(&rtf->input) - '0');
		number = MIN(number, G_MAXINT);
	}
	take_if(rtf, ' ');

	const struct rtf_word *word = rtf_word_find(name);

	if (word != NULL)
		obey(rtf, word, sign * number);
	else if (rtf->is_optional)
		rtf->group->destination = TO_NOWHERE;
	rtf->is_optional = false;
}

static void read_symbol(struct rtf *rtf)
{
	char symbol = span_u8(&rtf->input);

	if (symbol == '\'') {
		int high = g_ascii_xdigit_value(span_u8(&rtf->input));
		int low = g_ascii_xdigit_value(span_u8(&rtf->input));

		add_byte(rtf, high >= 0 && low >= 0 ? high << 4 | low : ' ');
	} else if (symbol == '*') {
		rtf->is_optional = true;
	} else if (symbol == '\\' || symbol == '{' || symbol == '}') {
		add_byte(rtf, symbol);
	} else if (symbol == '~' || symbol == '_') {
		add_byte(rtf, symbol == '~' ? ' ' : '-');
	} else if (symbol == '\n' || symbol == '\r') {
		add_unit(rtf, '\n');
	}
}

/* Returns false if groups are nested too deeply. */
static bool read_token(struct rtf *rtf)
{
	char byte = span_u8(&rtf->input);

	if (byte == '{' && rtf->group < &rtf->groups[MAX_GROUPS - 1])
		open_group(rtf);
	else if (byte == '{')
		return false;
	else if (byte == '}' && rtf->group > rtf->groups)
		close_group(rtf);
	else if (byte == '\\')
		(g_ascii_isalpha(peek(rtf)) ? read_word : read_symbol)(rtf);
	else if (byte != '\r' && byte != '\n' && byte != '\0' && byte != '}')
		add_byte(rtf, byte);
	if (byte == '{' || byte == '}')
		rtf->to_skip = 0;
	return true;
}

void rtf_read(struct parse *parse, struct span bytes)
{
	g_autoptr(GHashTable) font_code_pages = g_hash_table_new(NULL, NULL);
	g_autoptr(GByteArray) pending = g_byte_array_new();
	g_autoptr(GByteArray) object = g_byte_array_new();
	struct rtf rtf = { parse,
			   bytes,
			   .groups = { { .unicode_skip = 1 } },
			   .font_code_pages = font_code_pages,
			   .code_page = CODE_PAGE_WESTERN,
			   .pending = pending,
			   .object = object,
			   .half_byte = -1 };

	rtf.group = rtf.groups;
	parse_begin(parse, PARSER_RTF, "application/rtf");
	while (rtf.input.size > 0 && !parse_is_over(parse) && read_token(&rtf))
		;
	flush(&rtf);
	if (rtf.group > rtf.groups && !parse_is_over(parse))
		parse_note_gap(parse, GAP_DAMAGED);
}
