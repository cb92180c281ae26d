#include "formats.h"

#include "extract/parse/charset.h"

#include <trimgate/error.h>

#include <gmime/gmime.h>
#include <gsf/gsf-utils.h>
#include <libxml/parser.h>
#include <magic.h>

enum {
	HEAD_SIZE = 4096,	/* tells text from binary, and one kind of text from another */
	MAGIC_SIZE = 64 << 10,	/* names a format that we do not read */
	PDF_HEADER_RANGE = 1024 /* readers allow this much before a PDF's header */
};

#define MARKUP_START "\\A(?:\\x{FEFF})?\\s*+"
#define COMMENTS "(?:<!--.*?-->\\s*)*+"
/* After an XML declaration, a root such as "table" is no sign of HTML. */
#define HTML_PATTERN                                                                               \
	MARKUP_START "(?:(?:<\\?[^>]*>\\s*)*" COMMENTS "<(?:!doctype\\s+)?html|" COMMENTS          \
		     "<(?:head|body|title|meta|script|style|link|div|table|h[1-6]|p|a|br|font|"    \
		     "span|ul|center))[\\s>/]"
#define HEADER_LINES "(?:[!-9;-~]+:.*+\\n|[ \\t].*+\\n)*?"
/* Header lines from the start, among them a sender and one that a typed memo would not have. */
#define MAIL_PATTERN                                                                               \
	"\\A(?:\\x{FEFF})?(?:From .*+\\n)?(?:" HEADER_LINES                                        \
	"(?:Received|Return-Path|Message-ID|MIME-Version|Delivered-To|DKIM-Signature|"             \
	"X-Mailer|X-MS-[!-9;-~]+):|(?=" HEADER_LINES "Subject:)" HEADER_LINES "From:.*@)"

struct detector {
	magic_t text;  /* quick: tells only text from binary */
	magic_t types; /* slow: knows thousands of formats */
	GRegex *html;
	GRegex *xml;
	GRegex *mail;
};

static const struct {
	const char *signature;
	void (*read)(struct parse *parse, struct span bytes);
} signed_formats[] = {
	{ "PK\3\4", zip_read },
	{ "PK\5\6", zip_read },
	{ "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", ole_read },
	{ "%PDF-", pdf_read },
	{ "{\\rtf", rtf_read },
};

static magic_t load_magic(int flags)
{
	magic_t magic = magic_open(flags | MAGIC_NO_CHECK_COMPRESS | MAGIC_NO_CHECK_ELF |
				   MAGIC_NO_CHECK_CDF);

	return magic != NULL && magic_load(magic, NULL) == 0 ? magic : NULL;
}

static void ignore_xml_error(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *format, ...)
{
}

struct detector *formats_prepare(GError **error)
{
	struct detector detector = { load_magic(MAGIC_MIME | MAGIC_NO_CHECK_SOFT),
				     load_magic(MAGIC_MIME_TYPE) };

	if (detector.text == NULL || detector.types == NULL) {
		tg_fail(error, TG_ERROR_FAILED, "libmagic has no database; install libmagic-mgc");
		return NULL;
	}
	detector.html = g_regex_new(HTML_PATTERN, G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
	detector.xml = g_regex_new(MARKUP_START "<[?!\\w]", 0, 0, NULL);
	detector.mail = g_regex_new(MAIL_PATTERN, G_REGEX_CASELESS | G_REGEX_NEWLINE_LF, 0, NULL);
	/* The libraries report damaged input as critical, which G_DEBUG could make fatal. */
	g_log_set_always_fatal(G_LOG_LEVEL_ERROR);
	xmlInitParser();
	xmlSetGenericErrorFunc(NULL, ignore_xml_error);
	g_mime_init();
	gsf_init();
	charsets_load();
	pdf_prepare();
	return g_memdup2(&detector, sizeof(detector));
}

void file_pass_over(struct parse *parse, struct span bytes)
{
	const char *type = NULL;

	if (parse->depth == 0)
		type = magic_buffer(parse->detector->types, bytes.data,
				    MIN(bytes.size, MAGIC_SIZE));
	parse_set_type(parse, type);
	/* Nobody misses the text of a picture or a recording. */
	if (type == NULL || !g_regex_match_simple("^(image|audio|video|font)/", type, 0, 0))
		parse_note_gap(parse, GAP_UNKNOWN_TYPE);
}

void plain_read(struct parse *parse, struct span bytes, const char *charset)
{
	/* No charset takes more than four bytes for one of UTF-8. */
	struct span used = span_take(&bytes, 4 * parse->settings->max_text_size);
	g_autofree char *text = charset_decode(used, charset);

	parse_begin(parse, PARSER_TEXT, "text/plain");
	parse_add_line(parse, text + (g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0));
	if (bytes.size > 0)
		parse_note_gap(parse, GAP_TEXT_SIZE);
}

/* A log may have a stretch of zeros where its writer crashed. */
static void read_around_zeros(struct parse *parse, struct span bytes)
{
	while (bytes.size > 0 && !parse_is_over(parse)) {
		struct span stretch = span_take_until(&bytes, '\0');

		if (stretch.size > 0)
			plain_read(parse, stretch, NULL);
	}
}

/* type and encoding are libmagic's. Its idea of the encoding is good enough to see markup. */
static void read_textual(struct parse *parse, struct span bytes, const char *type,
			 const char *encoding)
{
	const struct detector *detector = parse->detector;
	g_autofree char *head = charset_decode(span_slice(bytes, 0, HEAD_SIZE), encoding);

	if (g_regex_match(detector->html, head, 0, NULL)) {
		html_read(parse, bytes, NULL);
	} else if (g_regex_match(detector->mail, head, 0, NULL)) {
		(span_starts_with(bytes, "From ") ? mbox_read : mail_read)(parse, bytes);
	} else if (!g_regex_match(detector->xml, head, 0, NULL) || !xml_file_read(parse, bytes)) {
		parse_set_type(parse, type);
		if (g_str_has_prefix(encoding, "utf-16") || g_str_has_prefix(encoding, "utf-32"))
			plain_read(parse, bytes, NULL);
		else
			read_around_zeros(parse, bytes);
	}
}

/*
 * Returns libmagic's type and encoding. To libmagic, one stray control character makes a file
 * binary, such as the Ctrl-Z that ends a DOS export, so it is shown none but NUL.
 */
static GStrv judge_head(const struct detector *detector, struct span head)
{
	char shown[HEAD_SIZE];

	for (size_t i = 0; i < head.size; i++) {
		char byte = head.data[i];

		shown[i] = byte != '\0' && g_ascii_iscntrl(byte) && !g_ascii_isspace(byte) ? ' '
											   : byte;
	}
	return g_strsplit(magic_buffer(detector->text, shown, head.size) ?: "", "; charset=", 2);
}

void file_read(struct parse *parse, struct span bytes)
{
	if (bytes.size == 0)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(signed_formats); i++) {
		if (span_starts_with(bytes, signed_formats[i].signature)) {
			signed_formats[i].read(parse, bytes);
			return;
		}
	}

	g_auto(GStrv) mime = judge_head(parse->detector, span_slice(bytes, 0, HEAD_SIZE));
	bool is_text = g_strv_length(mime) == 2 && !g_str_equal(mime[1], "binary");
	const char *pdf = memmem(bytes.data, MIN(bytes.size, PDF_HEADER_RANGE), "\n%PDF-", 6);

	if (pdf != NULL && !is_text && g_strcmp0(mime[0], "application/x-tar") != 0)
		pdf_read(parse, bytes);
	else if (is_text)
		read_textual(parse, bytes, mime[0], mime[1]);
	else
		file_pass_over(parse, bytes);
}

void file_read_inner(struct parse *parse, const char *name, struct span bytes)
{
	parse_add_line(parse, name);
	if (bytes.size == 0 || !parse_enter(parse))
		return;
	file_read(parse, bytes);
	parse_leave(parse);
}
