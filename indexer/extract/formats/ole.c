#include "formats.h"

#include "extract/parse/charset.h"

/* Compound files, and the objects that Office documents embed (MS-OLEDS). */

static void read_encrypted(struct parse *parse, G_GNUC_UNUSED storage *folder)
{
	parse_set_type(parse, "application/x-ole-storage");
	parse_note_gap(parse, GAP_ENCRYPTED);
}

/* In order: a version, a label, the original path, a temporary path, and the file. */
void ole_read_packaged(struct parse *parse, struct span native)
{
	span_u16(&native);

	g_autofree char *label = charset_decode(span_take_until(&native, '\0'), NULL);

	span_take_until(&native, '\0');
	span_u32(&native);
	span_take(&native, span_u32(&native));

	struct span file = span_take(&native, span_u32(&native));

	/* Other programs keep other things in a stream of the same name. */
	if (!native.overrun)
		file_read_inner(parse, label, file);
}

static void read_native(struct parse *parse, storage *folder)
{
	g_autoptr(GBytes) native = storage_load(folder, "\001Ole10Native");

	ole_read_packaged(parse, span_from(span_of_bytes(native), sizeof(uint32_t)));
}

static bool read_folder(struct parse *parse, storage *folder)
{
	static const struct {
		const char *stream;
		void (*read)(struct parse *parse, storage *folder);
	} kinds[] = {
		{ "EncryptedPackage", read_encrypted },
		{ "\011DRMContent", read_encrypted },
		{ "WordDocument", doc_read },
		{ "Workbook", xls_read },
		{ "Book", xls_read },
		{ "PowerPoint Document", ppt_read },
		{ "__properties_version1.0", msg_read },
		{ "\001Ole10Native", read_native },
	};
	/* An embedded OOXML, OpenDocument or PDF file is whole in one stream. */
	static const char *const wrappers[] = { "Package", "package_stream", "CONTENTS" };

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (storage_has(folder, kinds[i].stream)) {
			storage_read_properties(folder, parse);
			kinds[i].read(parse, folder);
			return true;
		}
	}
	for (size_t i = 0; parse->depth > 0 && i < G_N_ELEMENTS(wrappers); i++) {
		g_autoptr(GBytes) file = storage_load(folder, wrappers[i]);

		if (file != NULL) {
			file_read_inner(parse, NULL, span_of_bytes(file));
			return true;
		}
	}
	return false;
}

void ole_read(struct parse *parse, struct span bytes)
{
	g_autoptr(storage) root = storage_open(bytes);

	parse_begin(parse, PARSER_OLE, NULL);
	if (root == NULL)
		parse_note_gap(parse, GAP_DAMAGED);
	else if (!read_folder(parse, root))
		parse_note_gap(parse, GAP_UNKNOWN_TYPE);
	parse_set_type(parse, "application/x-ole-storage");
}

void ole_read_child(struct parse *parse, storage *folder, const char *name)
{
	g_autoptr(storage) child = storage_child(folder, name);

	if (child == NULL || !parse_enter(parse))
		return;
	if (!read_folder(parse, child))
		parse_note_gap(parse, GAP_UNKNOWN_TYPE);
	parse_leave(parse);
}

void ole_read_children(struct parse *parse, storage *folder, const char *prefix)
{
	g_auto(GStrv) names = storage_list(folder, prefix);

	for (char **name = names; *name != NULL; name++)
		ole_read_child(parse, folder, *name);
}
