#include "parse.h"

struct parse *parse_new(const struct extract_settings *settings, const struct detector *detector)
{
	return g_memdup2(&(struct parse){ settings, detector, g_string_new(NULL) },
			 sizeof(struct parse));
}

void parse_free(struct parse *parse)
{
	if (parse == NULL)
		return;
	g_string_free(parse->text, TRUE);
	g_free(parse->content_type);
	g_free(parse->title);
	g_free(parse->author);
	g_free(parse);
}

static char *tidy(const char *text, size_t limit)
{
	char *valid = g_utf8_make_valid(text, -1);

	if (strlen(valid) > limit)
		*g_utf8_find_prev_char(valid, valid + limit + 1) = '\0';
	return g_strstrip(valid);
}

void parse_finish(struct parse *parse)
{
	g_autofree char *text = tidy(parse->text->str, parse->settings->max_text_size);

	g_string_assign(parse->text, text);
}

void parse_begin(struct parse *parse, enum parser parser, const char *content_type)
{
	parse->outcome.parsers |= OUTCOME_BIT(parser);
	parse_set_type(parse, content_type);
}

void parse_set_type(struct parse *parse, const char *content_type)
{
	if (parse->depth == 0 && parse->content_type == NULL && content_type != NULL)
		parse->content_type = tidy(content_type, MAX_PROPERTY);
}

void parse_note_gap(struct parse *parse, enum gap gap)
{
	if (parse->depth > 0 && gap == GAP_ENCRYPTED)
		gap = GAP_ENCRYPTED_PART;
	else if (parse->depth > 0 && gap == GAP_DAMAGED)
		gap = GAP_DAMAGED_PART;
	else if (parse->depth > 0 && gap == GAP_UNKNOWN_TYPE)
		gap = GAP_UNKNOWN_PART;
	parse->outcome.gaps |= OUTCOME_BIT(gap);
}

bool parse_is_over(const struct parse *parse)
{
	return parse->outcome.gaps & (OUTCOME_BIT(GAP_TEXT_SIZE) | OUTCOME_BIT(GAP_INFLATED_SIZE));
}

bool parse_inflate(struct parse *parse, size_t size)
{
	parse->inflated += size;
	if (parse->inflated <= parse->settings->max_inflated_size)
		return true;
	parse_note_gap(parse, GAP_INFLATED_SIZE);
	return false;
}

bool parse_enter(struct parse *parse)
{
	if (parse_is_over(parse))
		return false;
	if (parse->depth >= parse->settings->max_nesting) {
		parse_note_gap(parse, GAP_NESTING);
		return false;
	}
	if (++parse->parts > MAX_PARTS) {
		parse_note_gap(parse, GAP_PART_COUNT);
		return false;
	}
	parse->depth++;
	parse_add_unit(parse, '\n');
	return true;
}

void parse_leave(struct parse *parse)
{
	parse_add_unit(parse, '\n');
	parse->depth--;
}

static void add_blank(GString *text, uint8_t blank)
{
	char separator = blank >= '\n' && blank <= '\r' ? '\n' : ' ';
	char *last = text->len > 0 ? &text->str[text->len - 1] : NULL;

	if (last != NULL && *last == ' ')
		*last = separator;
	else if (last != NULL && *last != '\n')
		g_string_append_c(text, separator);
}

void parse_add(struct parse *parse, struct span text)
{
	GString *out = parse->text;
	size_t limit = parse->settings->max_text_size;

	for (size_t i = 0; i < text.size; i++) {
		if (text.data[i] <= ' ') {
			add_blank(out, text.data[i]);
			continue;
		}
		/* The last character is kept whole, for parse_finish() to drop. */
		if (out->len >= limit && ((text.data[i] & 0xC0) != 0x80 || out->len > limit + 2)) {
			parse_note_gap(parse, GAP_TEXT_SIZE);
			return;
		}
		g_string_append_c(out, text.data[i]);
	}
}

void parse_add_line(struct parse *parse, const char *text)
{
	add_blank(parse->text, '\n');
	parse_add(parse, span_of_text(text));
	add_blank(parse->text, '\n');
}

void parse_add_unit(struct parse *parse, gunichar2 unit)
{
	gunichar2 high = parse->high_surrogate;
	gunichar character = unit;
	char bytes[6];

	parse->high_surrogate = (unit & 0xFC00) == 0xD800 ? unit : 0;
	if (high != 0 && (unit & 0xFC00) == 0xDC00)
		character = 0x10000 + ((high & 0x3FF) << 10 | (unit & 0x3FF));
	if (g_unichar_validate(character))
		parse_add(parse, span_of(bytes, g_unichar_to_utf8(character, bytes)));
}

char *parse_cut(struct parse *parse, size_t start)
{
	char *cut = g_strdup(parse->text->str + MIN(start, parse->text->len));

	g_string_truncate(parse->text, start);
	return cut;
}

static void set_property(struct parse *parse, char **property, const char *value)
{
	g_autofree char *tidied = tidy(value ?: "", MAX_PROPERTY);

	if (parse->depth > 0)
		parse_add_line(parse, tidied);
	else if (*property == NULL && *tidied != '\0')
		*property = g_strdelimit(g_steal_pointer(&tidied), "\t\n\r", ' ');
}

void parse_set_title(struct parse *parse, const char *title)
{
	set_property(parse, &parse->title, title);
}

void parse_set_author(struct parse *parse, const char *author)
{
	set_property(parse, &parse->author, author);
}
