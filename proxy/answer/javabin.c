#include "tree.h"

/* The tags of SolrJ's JavaBinCodec. From TAG_STRING on, the low bits start a size. */
enum {
	TAG_NULL = 0,
	TAG_TRUE = 1,
	TAG_FALSE = 2,
	TAG_INT = 6,
	TAG_LONG = 7,
	TAG_STRING = 0x20,
	TAG_ARRAY = 0x80,
	TAG_ORDERED_MAP = 0xA0,
	TAG_NAMED_LIST = 0xC0,
	SIZE_BITS = 0x1F,
};

static void write_value(GString *out, json_t *tree);

static void write_sized_tag(GString *out, unsigned tag, size_t size)
{
	g_string_append_c(out, tag | MIN(size, SIZE_BITS));
	if (size < SIZE_BITS)
		return;
	for (size -= SIZE_BITS; size > 0x7F; size >>= 7)
		g_string_append_c(out, size | 0x80);
	g_string_append_c(out, size);
}

static void write_number(GString *out, unsigned tag, guint64 number)
{
	g_string_append_c(out, tag);
	for (int shift = tag == TAG_INT ? 24 : 56; shift >= 0; shift -= 8)
		g_string_append_c(out, number >> shift);
}

static void write_items(GString *out, json_t *items)
{
	for (size_t i = 0; i < json_array_size(items); i++)
		write_value(out, json_array_get(items, i));
}

static void write_value(GString *out, json_t *tree)
{
	g_autoptr(json_t) members = tree_members(tree);

	if (members != NULL) {
		write_sized_tag(out, tree_is_list(tree) ? TAG_NAMED_LIST : TAG_ORDERED_MAP,
				json_array_size(members) / 2);
		write_items(out, members);
	} else if (json_is_array(tree)) {
		write_sized_tag(out, TAG_ARRAY, json_array_size(tree));
		write_items(out, tree);
	} else if (json_is_string(tree)) {
		write_sized_tag(out, TAG_STRING, json_string_length(tree));
		g_string_append_len(out, json_string_value(tree), json_string_length(tree));
	} else if (json_is_number(tree)) {
		write_number(out, json_is_real(tree) ? TAG_LONG : TAG_INT,
			     (gint64)json_number_value(tree));
	} else {
		g_string_append_c(out, json_is_null(tree)   ? TAG_NULL
				       : json_is_true(tree) ? TAG_TRUE
							    : TAG_FALSE);
	}
}

/* An answer is a version byte and then one map, whose size is in its tag. */
static bool extend(GString *answer, json_t *object, G_GNUC_UNUSED const tg_form *params)
{
	g_autoptr(json_t) members = tree_members(object);
	unsigned head = answer->len >= 2 ? (guchar)answer->str[1] : 0, tag = head & ~SIZE_BITS;
	size_t size = (head & SIZE_BITS) + json_object_size(object);

	if ((tag != TAG_ORDERED_MAP && tag != TAG_NAMED_LIST) || size >= SIZE_BITS)
		return false;
	answer->str[1] = (char)(tag | size);
	write_items(answer, members);
	return true;
}

const struct tree_format tree_javabin = { "javabin", "application/octet-stream", "\x02\xA0",
					  extend };
