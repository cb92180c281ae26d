#include "formats.h"

#include <gmime/gmime.h>

static void read_message(struct parse *parse, GMimeMessage *message);
static void read_object(struct parse *parse, GMimeObject *object);

static void read_leaf(struct parse *parse, GMimePart *part)
{
	GMimeDataWrapper *content = g_mime_part_get_content(part);
	GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(part));
	const char *charset = g_mime_content_type_get_parameter(type, "charset");
	const char *name = g_mime_part_get_filename(part);
	bool is_html = g_mime_content_type_is_type(type, "text", "html");

	if (content == NULL)
		return;

	g_autoptr(GObject) stream = G_OBJECT(g_mime_stream_mem_new());

	g_mime_data_wrapper_write_to_stream(content, GMIME_STREAM(stream));

	GByteArray *decoded = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
	struct span bytes = span_of(decoded->data, decoded->len);

	if (g_mime_content_type_is_type(type, "application", "pkcs7-mime") ||
	    g_mime_content_type_is_type(type, "application", "x-pkcs7-mime") ||
	    g_mime_content_type_is_type(type, "application", "pgp-encrypted"))
		parse_note_gap(parse, GAP_ENCRYPTED);
	else if (name != NULL || !(is_html || g_mime_content_type_is_type(type, "text", "plain")))
		file_read_inner(parse, name, bytes);
	else
		(is_html ? html_read : plain_read)(parse, bytes, charset);
}

static void read_multipart(struct parse *parse, GMimeMultipart *multipart)
{
	int count = g_mime_multipart_get_count(multipart);

	if (count == 0)
		parse_add_line(parse, g_mime_multipart_get_prologue(multipart));
	for (int i = 0; i < count && !parse_is_over(parse); i++)
		read_object(parse, g_mime_multipart_get_part(multipart, i));
}

static void read_inner_message(struct parse *parse, GMimeMessage *message)
{
	if (message == NULL || !parse_enter(parse))
		return;
	read_message(parse, message);
	parse_leave(parse);
}

static void read_object(struct parse *parse, GMimeObject *object)
{
	if (GMIME_IS_MULTIPART(object))
		read_multipart(parse, GMIME_MULTIPART(object));
	else if (GMIME_IS_MESSAGE_PART(object))
		read_inner_message(parse,
				   g_mime_message_part_get_message(GMIME_MESSAGE_PART(object)));
	else if (GMIME_IS_PART(object))
		read_leaf(parse, GMIME_PART(object));
}

static void read_message(struct parse *parse, GMimeMessage *message)
{
	static const char *const shown[] = { "Subject", "From", "To", "Cc", "Bcc" };
	InternetAddressList *senders = g_mime_message_get_from(message);

	parse_set_title(parse, g_mime_message_get_subject(message));
	if (internet_address_list_length(senders) > 0) {
		InternetAddress *sender = internet_address_list_get_address(senders, 0);

		parse_set_author(parse, internet_address_get_name(sender));
	}
	parse_set_author(parse, g_mime_object_get_header(GMIME_OBJECT(message), "From"));
	for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
		parse_add_line(parse, g_mime_object_get_header(GMIME_OBJECT(message), shown[i]));
	read_object(parse, g_mime_message_get_mime_part(message));
}

static GObject *parser_new(struct span bytes)
{
	g_autoptr(GObject) stream =
		G_OBJECT(g_mime_stream_mem_new_with_buffer((const char *)bytes.data, bytes.size));

	return G_OBJECT(g_mime_parser_new_with_stream(GMIME_STREAM(stream)));
}

void mail_read(struct parse *parse, struct span bytes)
{
	g_autoptr(GObject) parser = parser_new(bytes);
	GMimeMessage *message = g_mime_parser_construct_message(GMIME_PARSER(parser), NULL);

	parse_begin(parse, PARSER_MAIL, message != NULL ? "message/rfc822" : NULL);
	if (message != NULL)
		read_message(parse, message);
	else
		plain_read(parse, bytes, NULL);
	g_clear_object(&message);
}

void mbox_read(struct parse *parse, struct span bytes)
{
	g_autoptr(GObject) parser = parser_new(bytes);
	GMimeMessage *message;

	parse_begin(parse, PARSER_MAIL, "application/mbox");
	g_mime_parser_set_format(GMIME_PARSER(parser), GMIME_FORMAT_MBOX);
	while (!parse_is_over(parse) &&
	       (message = g_mime_parser_construct_message(GMIME_PARSER(parser), NULL)) != NULL) {
		read_inner_message(parse, message);
		g_object_unref(message);
	}
}
