#include "formats.h"

#include "extract/parse/charset.h"

#include <gsf/gsf-msole-utils.h>

/*
 * Word 6 to 2003 (MS-DOC). The piece table lists all text: the body, then footnotes, headers,
 * comments, endnotes and text boxes.
 */

/* Offsets in the file information block. */
enum {
	FIB_VERSION = 0x02,
	FIB_LANGUAGE = 0x06,
	FIB_FLAGS = 0x0A,
	FIB_CHARACTER_SET = 0x14,
	FIB_TEXT_START = 0x18,
	FIB_TEXT_END = 0x1C,
	FIB_PIECES_WORD6 = 0x160,
	FIB_PIECES = 0x1A2,
};

enum {
	LAST_WORD6_VERSION = 105,
	FLAG_FAST_SAVED = 0x0004,
	FLAG_ENCRYPTED = 0x0100,
	FLAG_SECOND_TABLE = 0x0200,
	FLAG_WIDE_CHARACTERS = 0x1000,
	PIECE_IS_NARROW = 0x40000000,
	PIECE_SIZE = 8,
	CLX_PROPERTIES = 1,
	CLX_PIECES = 2,
};

enum {
	FIELD_BEGIN = 0x13,
	FIELD_SEPARATOR = 0x14,
	FIELD_END = 0x15,
	HARD_HYPHEN = 0x1E,
	SOFT_HYPHEN = 0x1F,
};

struct doc {
	struct parse *parse;
	struct span document;
	unsigned word6_code_page; /* 0 from Word 97 on */
	uint64_t fields; /* a stack of bits: whether each open field is in its instructions */
};

static void add_unit(struct doc *doc, gunichar2 unit)
{
	if (unit == FIELD_BEGIN)
		doc->fields = doc->fields << 1 | 1;
	else if (unit == FIELD_SEPARATOR)
		doc->fields &= ~(uint64_t)1;
	else if (unit == FIELD_END)
		doc->fields >>= 1;
	else if (doc->fields == 0 && unit != SOFT_HYPHEN)
		parse_add_unit(doc->parse, unit == HARD_HYPHEN ? '-' : unit);
}

static void add_text(struct doc *doc, struct span bytes, unsigned code_page)
{
	if (bytes.overrun || !parse_inflate(doc->parse, bytes.size))
		parse_note_gap(doc->parse, GAP_DAMAGED);
	while (bytes.size > 0 && !parse_is_over(doc->parse)) {
		if (code_page == CODE_PAGE_UTF16) {
			add_unit(doc, span_u16(&bytes));
			continue;
		}

		g_autofree char *text = code_page_decode(span_take_until(&bytes, '\0'), code_page);

		for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at))
			add_unit(doc, g_utf8_get_char(at));
	}
}

static void add_piece(struct doc *doc, uint32_t offset, size_t length)
{
	unsigned code_page = doc->word6_code_page ?: CODE_PAGE_UTF16;

	if (offset & PIECE_IS_NARROW) {
		offset = (offset & ~PIECE_IS_NARROW) / 2;
		code_page = CODE_PAGE_WESTERN;
	}
	if (code_page == CODE_PAGE_UTF16)
		length *= 2;
	add_text(doc, span_slice(doc->document, offset, length), code_page);
}

/* MS-DOC 2.9.38 and 2.8.35: one more character position than there are pieces, then the pieces. */
static void read_pieces(struct doc *doc, struct span clx)
{
	uint8_t kind;

	while ((kind = span_u8(&clx)) == CLX_PROPERTIES)
		span_take(&clx, span_u16(&clx));

	struct span pieces = span_take(&clx, span_u32(&clx));
	uint32_t start = span_u32(&pieces);
	struct span ends = span_take(&pieces, pieces.size / (4 + PIECE_SIZE) * 4);

	if (kind != CLX_PIECES || pieces.overrun) {
		parse_note_gap(doc->parse, GAP_DAMAGED);
		return;
	}
	while (ends.size > 0 && !parse_is_over(doc->parse)) {
		uint32_t end = span_u32(&ends);

		add_piece(doc, span_number_at(span_take(&pieces, PIECE_SIZE), 2, 4), end - start);
		start = end;
	}
}

static struct span located_at(struct span document, size_t field, struct span stream)
{
	return span_slice(stream, span_number_at(document, field, 4),
			  span_number_at(document, field + 4, 4));
}

static void read_word6(struct doc *doc, uint16_t flags)
{
	struct span document = doc->document;
	uint32_t start = span_number_at(document, FIB_TEXT_START, 4);
	uint32_t end = span_number_at(document, FIB_TEXT_END, 4);

	if (flags & FLAG_WIDE_CHARACTERS)
		doc->word6_code_page = CODE_PAGE_UTF16;
	else if (span_number_at(document, FIB_CHARACTER_SET, 2) != 0)
		doc->word6_code_page = CODE_PAGE_MAC;
	else
		doc->word6_code_page =
			gsf_msole_lid_to_codepage(span_number_at(document, FIB_LANGUAGE, 2));
	if (flags & FLAG_FAST_SAVED)
		read_pieces(doc, located_at(document, FIB_PIECES_WORD6, document));
	else
		add_text(doc, span_slice(document, start, end - start), doc->word6_code_page);
}

void doc_read_streams(struct parse *parse, struct span document, struct span table)
{
	struct doc doc = { parse, document };
	uint16_t flags = span_number_at(document, FIB_FLAGS, 2);

	parse_begin(parse, PARSER_DOC, "application/msword");
	if (document.size < FIB_TEXT_END + 4)
		parse_note_gap(parse, GAP_DAMAGED);
	else if (flags & FLAG_ENCRYPTED)
		parse_note_gap(parse, GAP_ENCRYPTED);
	else if (span_number_at(document, FIB_VERSION, 2) <= LAST_WORD6_VERSION)
		read_word6(&doc, flags);
	else
		read_pieces(&doc, located_at(document, FIB_PIECES, table));
}

void doc_read(struct parse *parse, storage *folder)
{
	g_autoptr(GBytes) document = storage_load(folder, "WordDocument");
	uint16_t flags = span_number_at(span_of_bytes(document), FIB_FLAGS, 2);
	g_autoptr(GBytes) table =
		storage_load(folder, flags & FLAG_SECOND_TABLE ? "1Table" : "0Table");
	g_autoptr(storage) objects = storage_child(folder, "ObjectPool");

	doc_read_streams(parse, span_of_bytes(document), span_of_bytes(table));
	if (objects != NULL)
		ole_read_children(parse, objects, "");
}
