#include "formats.h"

#include "extract/parse/charset.h"

#include <gsf/gsf-msole-utils.h>

/* Outlook messages (MS-OXMSG): a stream for each property that is longer than a number. */

enum property {
	SUBJECT = 0x0037,
	SENT_FOR_NAME = 0x0042,
	SENDER_NAME = 0x0C1A,
	SENDER_ADDRESS = 0x0C1F,
	DISPLAY_CC = 0x0E03,
	DISPLAY_TO = 0x0E04,
	BODY = 0x1000,
	BODY_RTF = 0x1009,
	BODY_HTML = 0x1013,
	DISPLAY_NAME = 0x3001,
	ADDRESS = 0x3003,
	ATTACHMENT_DATA = 0x3701,
	SHORT_FILE_NAME = 0x3704,
	FILE_NAME = 0x3707,
	SMTP_ADDRESS = 0x39FE,
	INTERNET_CODE_PAGE = 0x3FDE,
	LOCALE = 0x3FF1,
	MESSAGE_CODE_PAGE = 0x3FFD,
	SENDER_SMTP_ADDRESS = 0x5D01,
};

enum type {
	TYPE_INTEGER = 0x0003,
	TYPE_OBJECT = 0x000D,
	TYPE_NARROW = 0x001E,
	TYPE_WIDE = 0x001F,
	TYPE_BINARY = 0x0102,
};

enum {
	HEADER_SIZE = 32,
	EMBEDDED_HEADER_SIZE = 24,
	ENTRY_SIZE = 16,
};

struct msg {
	struct parse *parse;
	unsigned code_page; /* 0 if it is not stated */
};

static char *stream_name(enum property property, enum type type)
{
	return g_strdup_printf("__substg1.0_%04X%04X", property, type);
}

static GBytes *load(storage *folder, enum property property, enum type type)
{
	g_autofree char *name = stream_name(property, type);

	return storage_load(folder, name);
}

/* NULL if it is absent. */
static char *load_text(const struct msg *msg, storage *folder, enum property property)
{
	g_autoptr(GBytes) wide = load(folder, property, TYPE_WIDE);
	g_autoptr(GBytes) narrow = wide == NULL ? load(folder, property, TYPE_NARROW) : NULL;

	if (wide != NULL)
		return code_page_decode(span_of_bytes(wide), CODE_PAGE_UTF16);
	return narrow != NULL ? code_page_decode(span_of_bytes(narrow), msg->code_page) : NULL;
}

static bool add_text(const struct msg *msg, storage *folder, enum property property)
{
	g_autofree char *text = load_text(msg, folder, property);

	parse_add_line(msg->parse, text);
	return text != NULL && *g_strstrip(text) != '\0';
}

/* 0 if it is absent. The entries fill the stream, so its size tells which header it has. */
static uint32_t integer(struct span properties, enum property property)
{
	span_take(&properties, properties.size % ENTRY_SIZE ? EMBEDDED_HEADER_SIZE : HEADER_SIZE);
	while (properties.size > 0) {
		struct span entry = span_take(&properties, ENTRY_SIZE);

		if (span_u32(&entry) == ((uint32_t)property << 16 | TYPE_INTEGER))
			return span_number_at(entry, 4, 4);
	}
	return 0;
}

static void read_body(const struct msg *msg, storage *folder, unsigned html_code_page)
{
	if (add_text(msg, folder, BODY))
		return;

	g_autoptr(GBytes) html = load(folder, BODY_HTML, TYPE_BINARY);
	g_autoptr(GBytes) rtf = load(folder, BODY_RTF, TYPE_BINARY);
	g_autofree char *page = html != NULL ? code_page_decode(span_of_bytes(html), html_code_page)
					     : load_text(msg, folder, BODY_HTML);

	if (page != NULL)
		html_read(msg->parse, span_of_text(page), "UTF-8");
	else if (rtf != NULL)
		rtf_read_compressed(msg->parse, span_of_bytes(rtf));
}

static void read_recipient(const struct msg *msg, storage *recipient)
{
	add_text(msg, recipient, DISPLAY_NAME);
	if (!add_text(msg, recipient, SMTP_ADDRESS))
		add_text(msg, recipient, ADDRESS);
}

static void read_attachment(const struct msg *msg, storage *attachment)
{
	g_autofree char *name = load_text(msg, attachment, FILE_NAME)
					?: load_text(msg, attachment, SHORT_FILE_NAME);
	g_autoptr(GBytes) file = load(attachment, ATTACHMENT_DATA, TYPE_BINARY);
	g_autofree char *object = stream_name(ATTACHMENT_DATA, TYPE_OBJECT);

	file_read_inner(msg->parse, name, span_of_bytes(file));
	ole_read_child(msg->parse, attachment, object);
}

static void read_children(const struct msg *msg, storage *folder, const char *prefix,
			  void (*read)(const struct msg *msg, storage *child))
{
	g_auto(GStrv) names = storage_list(folder, prefix);

	for (char **name = names; *name != NULL && !parse_is_over(msg->parse); name++) {
		g_autoptr(storage) child = storage_child(folder, *name);

		if (child != NULL)
			read(msg, child);
	}
}

void msg_read(struct parse *parse, storage *folder)
{
	g_autoptr(GBytes) stream = storage_load(folder, "__properties_version1.0");
	struct span properties = span_of_bytes(stream);
	struct msg msg = { parse, integer(properties, MESSAGE_CODE_PAGE) };
	uint32_t locale = integer(properties, LOCALE);

	if (msg.code_page == 0 && locale != 0)
		msg.code_page = gsf_msole_lid_to_codepage(locale);

	g_autofree char *subject = load_text(&msg, folder, SUBJECT);
	g_autofree char *sender =
		load_text(&msg, folder, SENDER_NAME) ?: load_text(&msg, folder, SENT_FOR_NAME);

	parse_begin(parse, PARSER_MSG, "application/vnd.ms-outlook");
	parse_set_title(parse, subject);
	parse_set_author(parse, sender);
	parse_add_line(parse, subject);
	parse_add_line(parse, sender);
	if (!add_text(&msg, folder, SENDER_SMTP_ADDRESS))
		add_text(&msg, folder, SENDER_ADDRESS);
	add_text(&msg, folder, DISPLAY_TO);
	add_text(&msg, folder, DISPLAY_CC);
	read_children(&msg, folder, "__recip_version1.0_", read_recipient);
	read_body(&msg, folder, integer(properties, INTERNET_CODE_PAGE));
	read_children(&msg, folder, "__attach_version1.0_", read_attachment);
}
