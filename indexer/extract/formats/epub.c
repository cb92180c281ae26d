#include "formats.h"

struct book {
	char *publication; /* the entry that lists the others */
	GHashTable *items; /* from id to entry name, for those with text that are yet to be read */
	GPtrArray *order;  /* ids: the spine, then the manifest */
	guint spine_length;
	bool is_encrypted;
};

static void on_start(void *context, const struct xml_element *element)
{
	struct book *book = context;

	if (g_str_equal(element->name, "rootfile") && book->publication == NULL) {
		book->publication = xml_attribute(element, "full-path");
	} else if (g_str_equal(element->name, "itemref")) {
		g_ptr_array_insert(book->order, book->spine_length++,
				   xml_attribute(element, "idref") ?: g_strdup(""));
	} else if (g_str_equal(element->name, "item") && book->publication != NULL) {
		g_autofree char *id = xml_attribute(element, "id");
		g_autofree char *url = xml_attribute(element, "href");
		g_autofree char *type = xml_attribute(element, "media-type");

		if (!id || !url || !type || !(strstr(type, "html") || strstr(type, "dtbook")))
			return;
		g_ptr_array_add(book->order, g_strdup(id));
		g_hash_table_insert(book->items, g_steal_pointer(&id),
				    package_resolve(book->publication, url));
	} else if (g_str_equal(element->name, "CipherReference")) {
		g_autofree char *url = xml_attribute(element, "URI");

		/* Books that anyone may read still scramble their fonts. */
		book->is_encrypted |= url != NULL && strstr(url, "htm") != NULL;
	}
}

static void read_chapters(struct parse *parse, struct package *package, struct book *book)
{
	for (size_t i = 0; i < book->order->len; i++) {
		const char *id = book->order->pdata[i];
		const char *name = g_hash_table_lookup(book->items, id);
		g_autoptr(GBytes) chapter = name != NULL ? package_load(package, name) : NULL;

		if (chapter != NULL)
			html_read(parse, span_of_bytes(chapter), NULL);
		g_hash_table_remove(book->items, id);
	}
}

void epub_read(struct parse *parse, struct package *package)
{
	static const struct xml_handler handler = { on_start };
	g_autoptr(GHashTable) items =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) order = g_ptr_array_new_with_free_func(g_free);
	struct book book = { .items = items, .order = order };

	parse_begin(parse, PARSER_EPUB, "application/epub+zip");
	package_read_xml(package, "META-INF/container.xml", &handler, &book);
	package_read_xml(package, "META-INF/encryption.xml", &handler, &book);
	if (book.publication == NULL) {
		parse_note_gap(parse, GAP_DAMAGED);
		return;
	}
	package_read_properties(package, book.publication);
	package_read_xml(package, book.publication, &handler, &book);
	if (book.is_encrypted)
		parse_note_gap(parse, GAP_ENCRYPTED);
	else
		read_chapters(parse, package, &book);
	g_free(book.publication);
}
