#include "formats.h"

#include "extract/parse/charset.h"

#include <zlib.h>

/* PowerPoint 97 to 2003: a tree of records (MS-PPT). */

enum record_type {
	MAIN_MASTER = 1016,
	TEXT_HEADER = 3999,
	WIDE_TEXT = 4000,
	NARROW_TEXT = 4008,
	STRING = 4026,
	HEADERS_FOOTERS = 4057,
	USER_EDIT = 4085,
	EMBEDDED_OBJECT = 4113,
	BINARY_TAG = 5003,
	PERSIST_DIRECTORY = 6002,
	COMMENT = 12000,
};

enum {
	MAX_RECORD_DEPTH = 32,
	CONTAINER = 0xF,
	TEXT_TYPE_OTHER = 4,
	CURRENT_USER_TOKEN = 12,
	CURRENT_USER_EDIT = 16,
	EDIT_PREVIOUS = 8,
	EDIT_DIRECTORY = 12,
};

#define TOKEN_ENCRYPTED 0xF3D1C4DF

struct record {
	uint8_t version;
	uint16_t instance;
	enum record_type type;
	struct span body;
};

struct ppt {
	struct parse *parse;
	bool is_in_master;
	bool is_prompt; /* a master's placeholder: "Click to edit the title" */
};

static struct record take_record(struct span *records)
{
	uint16_t first = span_u16(records);
	uint16_t type = span_u16(records);
	uint32_t size = span_u32(records);

	return (struct record){ first & 0xF, first >> 4, type, span_take(records, size) };
}

static struct record record_at(struct span document, size_t offset)
{
	span_take(&document, offset);
	return take_record(&document);
}

static void read_object(struct parse *parse, struct record record)
{
	if (record.instance == 0) {
		file_read_inner(parse, NULL, record.body);
		return;
	}

	uLongf size = span_u32(&record.body);

	if (size > (uLongf)parse->settings->max_file_size) {
		parse_note_gap(parse, GAP_PART_SIZE);
	} else if (parse_inflate(parse, size)) {
		g_autofree uint8_t *object = g_malloc(size);

		/* PowerPoint leaves some streams unfinished, so only what came out counts. */
		uncompress(object, &size, record.body.data, record.body.size);
		file_read_inner(parse, NULL, span_of(object, size));
	}
}

static void add_text(struct ppt *ppt, struct span text, unsigned code_page)
{
	parse_add_encoded(ppt->parse, text, code_page);
	parse_add_unit(ppt->parse, '\n');
}

static void read_record(struct ppt *ppt, struct record record, enum record_type parent, int depth)
{
	if (record.version == CONTAINER || record.type == BINARY_TAG) {
		while (record.body.size > 0 && depth < MAX_RECORD_DEPTH)
			read_record(ppt, take_record(&record.body), record.type, depth + 1);
	} else if (record.type == TEXT_HEADER) {
		ppt->is_prompt = ppt->is_in_master && span_u32(&record.body) != TEXT_TYPE_OTHER;
	} else if (record.type == NARROW_TEXT && !ppt->is_prompt) {
		add_text(ppt, record.body, CODE_PAGE_LATIN1);
	} else if ((record.type == WIDE_TEXT && !ppt->is_prompt) ||
		   (record.type == STRING && (parent == COMMENT || parent == HEADERS_FOOTERS))) {
		add_text(ppt, record.body, CODE_PAGE_UTF16);
	} else if (record.type == EMBEDDED_OBJECT) {
		read_object(ppt->parse, record);
	}
}

static void read_directory(struct span entries, GHashTable *ids, GHashTable *offsets)
{
	while (entries.size > 0) {
		uint32_t entry = span_u32(&entries);

		for (uint32_t i = 0; i < entry >> 20 && entries.size > 0; i++) {
			uint32_t offset = span_u32(&entries);

			if (g_hash_table_add(ids, GUINT_TO_POINTER((entry & 0xFFFFF) + i)))
				g_hash_table_add(offsets, GUINT_TO_POINTER(offset));
		}
	}
}

/*
 * A fast save appends new versions of records and leaves the old. The chain of edits, newest
 * first, gives the offsets of those that count (MS-PPT 2.1.2).
 */
static GHashTable *live_offsets(struct span document, uint32_t edit_offset)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
	GHashTable *offsets = g_hash_table_new(NULL, NULL);
	struct record edit;

	while ((edit = record_at(document, edit_offset)).type == USER_EDIT) {
		struct record directory =
			record_at(document, span_number_at(edit.body, EDIT_DIRECTORY, 4));
		uint32_t previous = span_number_at(edit.body, EDIT_PREVIOUS, 4);

		if (directory.type == PERSIST_DIRECTORY)
			read_directory(directory.body, ids, offsets);
		if (previous >= edit_offset)
			break;
		edit_offset = previous;
	}
	return offsets;
}

static int compare_offsets(const void *a, const void *b)
{
	return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
	       (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

static void read_top_record(struct parse *parse, struct record record)
{
	if (parse_inflate(parse, record.body.size) && !parse_is_over(parse))
		read_record(&(struct ppt){ parse, record.type == MAIN_MASTER }, record, 0, 0);
}

void ppt_read_streams(struct parse *parse, struct span document, struct span current_user)
{
	parse_begin(parse, PARSER_PPT, "application/vnd.ms-powerpoint");
	if (span_number_at(current_user, CURRENT_USER_TOKEN, 4) == TOKEN_ENCRYPTED) {
		parse_note_gap(parse, GAP_ENCRYPTED);
		return;
	}

	g_autoptr(GHashTable) live =
		live_offsets(document, span_number_at(current_user, CURRENT_USER_EDIT, 4));
	g_autoptr(GList) offsets = g_list_sort(g_hash_table_get_keys(live), compare_offsets);

	for (GList *offset = offsets; offset != NULL; offset = offset->next)
		read_top_record(parse, record_at(document, GPOINTER_TO_UINT(offset->data)));
	if (offsets != NULL)
		return;
	parse_note_gap(parse, GAP_DAMAGED);
	while (document.size > 0)
		read_top_record(parse, take_record(&document));
}

void ppt_read(struct parse *parse, storage *folder)
{
	g_autoptr(GBytes) document = storage_load(folder, "PowerPoint Document");
	g_autoptr(GBytes) current_user = storage_load(folder, "Current User");

	if (storage_has(folder, "EncryptedSummary")) {
		parse_begin(parse, PARSER_PPT, "application/vnd.ms-powerpoint");
		parse_note_gap(parse, GAP_ENCRYPTED);
		return;
	}
	ppt_read_streams(parse, span_of_bytes(document), span_of_bytes(current_user));
}
