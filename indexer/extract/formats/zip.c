#include "formats.h"

static void read_archive(struct parse *parse, struct package *package)
{
	size_t count = package_count(package);

	parse_set_type(parse, "application/zip");
	if (count > MAX_PARTS)
		parse_note_gap(parse, GAP_PART_COUNT);
	for (size_t i = 0; i < MIN(count, MAX_PARTS) && !parse_is_over(parse); i++) {
		const char *name = package_name(package, i);
		g_autoptr(GBytes) content = package_load(package, name);

		file_read_inner(parse, name, span_of_bytes(content));
	}
}

void zip_read(struct parse *parse, struct span bytes)
{
	g_autoptr(package) package = package_open(parse, bytes);

	parse_begin(parse, PARSER_ZIP, package == NULL ? "application/zip" : NULL);
	if (package == NULL || ooxml_read(parse, package))
		return;
	if (package_has(package, "META-INF/container.xml"))
		epub_read(parse, package);
	else if (package_has(package, "mimetype") && package_has(package, "content.xml"))
		odf_read(parse, package);
	/* Relatives of OOXML, such as xlsb, vsdx and XPS, hold nothing that reads as it stands. */
	else if (package_has(package, "[Content_Types].xml") && package_has(package, "_rels/.rels"))
		file_pass_over(parse, bytes);
	else
		read_archive(parse, package);
}
