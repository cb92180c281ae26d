#include "extract/formats/formats.h"
#include "extract/formats/number_format.h"

/*
 * The first byte chooses a parser. Those for streams of a compound file are called directly,
 * since a fuzzer seldom gets through the container.
 */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_doc(struct parse *parse, struct span bytes)
{
	struct span table = span_take(&bytes, span_u8(&bytes));

	doc_read_streams(parse, bytes, table);
}

static void read_ppt(struct parse *parse, struct span bytes)
{
	struct span current_user = span_take(&bytes, span_u8(&bytes));

	ppt_read_streams(parse, bytes, current_user);
}

static void read_number_format(struct parse *parse, struct span bytes)
{
	double number = (int32_t)span_u32(&bytes) / 1000.0;
	g_autofree char *code = g_strndup((const char *)bytes.data, bytes.size);
	g_autofree char *text = number_format(number, code, false);

	parse_add_line(parse, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static void (*const readers[])(struct parse *, struct span) = {
		file_read,	     read_doc,		xls_read_stream,    read_ppt, rtf_read,
		rtf_read_compressed, ole_read_packaged, read_number_format,
	};
	static const struct extract_settings settings = { .max_file_size = 1 << 20,
							  .max_text_size = 1 << 16,
							  .max_inflated_size = 1 << 22,
							  .max_nesting = 4 };
	static struct detector *detector;
	struct span bytes = span_of(data, size);
	size_t choice = span_u8(&bytes) % G_N_ELEMENTS(readers);

	detector = detector ?: formats_prepare(NULL);

	g_autoptr(parse) parse = parse_new(&settings, detector);

	readers[choice](parse, bytes);
	parse_finish(parse);
	g_assert_true(g_utf8_validate(parse->text->str, parse->text->len, NULL));
	g_assert_cmpuint(parse->text->len, <=, settings.max_text_size);
	return 0;
}
