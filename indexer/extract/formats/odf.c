#include "formats.h"

/* OpenDocument: text, spreadsheets, presentations and drawings share one vocabulary. */

struct odf {
	struct parse *parse;
	int inside_text;
	int inside_skipped;
	bool is_encrypted;
};

static bool holds_text(const char *name)
{
	return NAME_IS(name, "p", "h", "desc", "mi", "mn", "mtext", "footer-decl", "header-decl");
}

static bool is_skipped(const char *name)
{
	return NAME_IS(name, "binary-data", "tracked-changes", "script");
}

static void separate(struct odf *odf, const char *name)
{
	if (holds_text(name) || NAME_IS(name, "line-break", "note-citation", "creator", "date"))
		parse_add_unit(odf->parse, '\n');
	else if (NAME_IS(name, "s", "tab", "ruby-text", "title"))
		parse_add_unit(odf->parse, ' ');
}

static void on_start(void *context, const struct xml_element *element)
{
	struct odf *odf = context;

	separate(odf, element->name);
	odf->inside_text += holds_text(element->name);
	odf->inside_skipped += is_skipped(element->name);
	odf->is_encrypted |= g_str_equal(element->name, "encryption-data");
	if (g_str_equal(element->name, "table") && odf->inside_skipped == 0)
		xml_add_attribute(odf->parse, element, "name");
}

static void on_end(void *context, const char *name)
{
	struct odf *odf = context;

	separate(odf, name);
	odf->inside_text -= holds_text(name);
	odf->inside_skipped -= is_skipped(name);
}

static void on_text(void *context, struct span text)
{
	struct odf *odf = context;

	if (odf->inside_text > 0 && odf->inside_skipped == 0)
		parse_add(odf->parse, text);
}

static const struct xml_handler handler = { on_start, on_end, on_text };

/* An embedded OpenDocument is a folder, and any other object is a file. */
static void read_objects(struct parse *parse, struct package *package)
{
	for (size_t i = 0; i < MIN(package_count(package), MAX_PARTS); i++) {
		const char *name = package_name(package, i);

		if (g_str_has_suffix(name, "/content.xml")) {
			package_read_xml(package, name, &handler, &(struct odf){ parse });
		} else if (g_str_has_prefix(name, "Object") && strchr(name, '/') == NULL) {
			g_autoptr(GBytes) object = package_load(package, name);

			file_read_inner(parse, NULL, span_of_bytes(object));
		}
	}
}

void odf_read(struct parse *parse, struct package *package)
{
	g_autoptr(GBytes) stated = package_load(package, "mimetype");
	struct span bytes = span_of_bytes(stated);
	g_autofree char *type = g_strndup((const char *)bytes.data, bytes.size);
	struct odf manifest = { parse };

	parse_begin(parse, PARSER_ODF,
		    g_str_has_prefix(type, "application/vnd.") ? type : "application/zip");
	package_read_xml(package, "META-INF/manifest.xml", &handler, &manifest);
	if (manifest.is_encrypted) {
		parse_note_gap(parse, GAP_ENCRYPTED);
		return;
	}
	package_read_properties(package, "meta.xml");
	package_read_xml(package, "content.xml", &handler, &(struct odf){ parse });
	/* Headers and footers belong to the page styles. */
	package_read_xml(package, "styles.xml", &handler, &(struct odf){ parse });
	read_objects(parse, package);
}

void odf_read_flat(struct parse *parse, struct span bytes)
{
	parse_begin(parse, PARSER_ODF, NULL);
	xml_read(parse, bytes, &xml_properties_handler, &(struct xml_properties){ parse });
	if (!xml_read(parse, bytes, &handler, &(struct odf){ parse }))
		parse_note_gap(parse, GAP_DAMAGED);
}
