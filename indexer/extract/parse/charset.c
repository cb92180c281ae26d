#include "charset.h"

#include <gmime/gmime.h>
#include <uchardet.h>

static const struct {
	unsigned code_page;
	const char *name;
} charsets[] = {
	{ 437, "CP437" },	  { 737, "CP737" },
	{ 775, "CP775" },	  { 850, "CP850" },
	{ 852, "CP852" },	  { 855, "CP855" },
	{ 857, "CP857" },	  { 862, "CP862" },
	{ 865, "CP865" },	  { 866, "CP866" },
	{ 874, "CP874" },	  { 932, "CP932" },
	{ 936, "GBK" },		  { 949, "CP949" },
	{ 950, "BIG5" },	  { 951, "BIG5-HKSCS" },
	{ 1200, "UTF-16LE" },	  { 1250, "CP1250" },
	{ 1251, "CP1251" },	  { 1252, "CP1252" },
	{ 1253, "CP1253" },	  { 1254, "CP1254" },
	{ 1255, "CP1255" },	  { 1256, "CP1256" },
	{ 1257, "CP1257" },	  { 1258, "CP1258" },
	{ 1361, "JOHAB" },	  { 10000, "MACINTOSH" },
	{ 10001, "SHIFT_JIS" },	  { 10007, "MAC-CYRILLIC" },
	{ 10021, "TIS-620" },	  { 10029, "MAC-CENTRALEUROPE" },
	{ 12000, "UTF-32LE" },	  { 20866, "KOI8-R" },
	{ 21866, "KOI8-U" },	  { 28591, "ISO-8859-1" },
	{ 28592, "ISO-8859-2" },  { 28593, "ISO-8859-3" },
	{ 28594, "ISO-8859-4" },  { 28595, "ISO-8859-5" },
	{ 28596, "ISO-8859-6" },  { 28597, "ISO-8859-7" },
	{ 28598, "ISO-8859-8" },  { 28599, "ISO-8859-9" },
	{ 28600, "ISO-8859-10" }, { 28601, "ISO-8859-11" },
	{ 28603, "ISO-8859-13" }, { 28605, "ISO-8859-15" },
	{ 28606, "ISO-8859-16" }, { 50220, "ISO-2022-JP" },
	{ 50225, "ISO-2022-KR" }, { 50227, "ISO-2022-CN" },
	{ 51932, "EUC-JP" },	  { 51949, "EUC-KR" },
	{ 51950, "EUC-TW" },	  { 54936, "GB18030" },
	{ 65000, "UTF-7" },	  { 65001, "UTF-8" },
};

void charsets_load(void)
{
	/* glibc keeps a module for as long as a converter is open. */
	static GIConv converters[G_N_ELEMENTS(charsets)] __attribute__((used, unused));

	for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++)
		converters[i] = g_iconv_open("UTF-8", charsets[i].name);
}

/* uchardet takes UTF-8 with few accents for a legacy charset, so GMime chooses between the two. */
static char *decode_undeclared(struct span bytes)
{
	GMimeParserOptions *options = g_mime_parser_options_new();
	uchardet_t detector = uchardet_new();

	uchardet_handle_data(detector, (const char *)bytes.data, bytes.size);
	uchardet_data_end(detector);
	g_mime_parser_options_set_fallback_charsets(
		options, (const char *[]){ "UTF-8", uchardet_get_charset(detector), NULL });

	char *text = g_mime_utils_decode_8bit(options, (const char *)bytes.data, bytes.size);

	uchardet_delete(detector);
	g_mime_parser_options_free(options);
	return text;
}

char *charset_decode(struct span bytes, const char *charset)
{
	g_autoptr(GObject) filter =
		charset != NULL ? (GObject *)g_mime_filter_charset_new(charset, "UTF-8") : NULL;
	char *text = NULL;
	size_t size = 0, prespace = 0;

	if (filter == NULL)
		return decode_undeclared(bytes);
	g_mime_filter_complete(GMIME_FILTER(filter), (char *)bytes.data, bytes.size, 0, &text,
			       &size, &prespace);
	return g_strndup(text ?: "", size);
}

void parse_add_encoded(struct parse *parse, struct span bytes, unsigned code_page)
{
	while (bytes.size > 0 && !parse_is_over(parse)) {
		if (code_page == CODE_PAGE_UTF16 || code_page == CODE_PAGE_LATIN1) {
			parse_add_unit(parse,
				       span_number(&bytes, code_page == CODE_PAGE_UTF16 ? 2 : 1));
			continue;
		}

		g_autofree char *text = code_page_decode(span_take_until(&bytes, '\0'), code_page);

		parse_add(parse, span_of_text(text));
	}
}

char *code_page_decode(struct span bytes, unsigned code_page)
{
	for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++)
		if (charsets[i].code_page == code_page)
			return charset_decode(bytes, charsets[i].name);
	return charset_decode(bytes, NULL);
}
