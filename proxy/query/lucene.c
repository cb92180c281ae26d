#include "lucene.h"

#include "local_params.h"
#include "scanner.h"

#include <string.h>

#define WIDE_SPACE "\u3000"
#define ENDS_WORD "():^[]\"{}~"

static size_t space_length(const char *at)
{
	if (*at == ' ' || *at == '\t' || *at == '\n' || *at == '\r')
		return 1;
	return *at == WIDE_SPACE[0] && g_str_has_prefix(at, WIDE_SPACE) ? strlen(WIDE_SPACE) : 0;
}

/* Comments nest, and one that is never closed runs to the end. */
static const char *skip_blank(const char *at)
{
	for (size_t depth = 0; *at != '\0';) {
		if (at[0] == '/' && at[1] == '*') {
			depth++;
			at += 2;
		} else if (depth > 0 && at[0] == '*' && at[1] == '/') {
			depth--;
			at += 2;
		} else if (depth > 0 || space_length(at) > 0) {
			at = g_utf8_next_char(at);
		} else {
			break;
		}
	}
	return at;
}

static const char *skip_word(const char *at)
{
	while (strchr(ENDS_WORD, *at) == NULL && space_length(at) == 0)
		at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
	return at;
}

static const char *skip_phrase(const char *at)
{
	for (at++; *at != '"'; at += at[0] == '\\' && at[1] != '\0' ? 2 : 1)
		if (*at == '\0')
			return NULL;
	return at + 1;
}

/* In a regular expression and a range, even an escaped backslash escapes the delimiter. */
static const char *skip_delimited(const char *at)
{
	const char *end = at;

	do
		end = strchr(end + 1, *at);
	while (end != NULL && end[-1] == '\\');
	return end != NULL ? end + 1 : NULL;
}

static const char *skip_number(const char *at)
{
	size_t digits = strspn(at, G_CSET_DIGITS);

	at += digits;
	if (digits > 0 && at[0] == '.' && g_ascii_isdigit(at[1]))
		at += 1 + strspn(at + 1, G_CSET_DIGITS);
	return at;
}

static const char *skip_boost(const char *at)
{
	at++;
	at += *at == '=';
	at += *at == '-';
	return g_ascii_isdigit(*at) ? skip_number(at) : NULL;
}

static const char *skip_nested(const char *at)
{
	g_autoptr(tg_form) params = local_params_parse(&at, NULL);

	return params != NULL ? at + strcspn(at, ") \t\n{^") : NULL;
}

static bool take_range_part(const char **at, GString *out)
{
	while (space_length(*at) > 0)
		*at += space_length(*at);

	const char *end = **at == '"' ? skip_delimited(*at) : *at + strcspn(*at, " ]}");

	if (end == NULL || end == *at || *end == '\0' || strchr(" ]}", *end) == NULL)
		return false;
	/* After a brace it would start local parameters. */
	if (**at == '!')
		g_string_append_c(out, '\\');
	g_string_append_len(out, *at, end - *at);
	*at = end;
	return true;
}

static bool take_range(const char **at, GString *out, GError **error)
{
	const char *start = (*at)++;

	g_string_append_c(out, *start);
	for (int part = 0; part < 3; part++) {
		if (part > 0)
			g_string_append_c(out, ' ');
		if (!take_range_part(at, out))
			return scan_fail(start, "a range such as [1 TO 5]", error);
	}
	if (!scan_char(at, ']') && !scan_char(at, '}'))
		return scan_fail(*at, "the end of the range", error);
	g_string_append_c(out, (*at)[-1]);
	return true;
}

/* Returns NULL if the token is malformed. */
static const char *token_end(const char *at, enum lucene_kind *kind)
{
	switch (*at) {
	case '(':
	case ')':
		*kind = *at == '(' ? LUCENE_OPEN : LUCENE_CLOSE;
		return at + 1;
	case '+':
	case '-':
	case '!':
		return at + 1;
	case '^':
		return skip_boost(at);
	case '~':
		return skip_number(at + 1);
	case '/':
		return at[1] != '/' ? skip_delimited(at) : NULL;
	case '{':
		*kind = LUCENE_NESTED;
		return skip_nested(at);
	case ':':
	case ']':
	case '}':
		return NULL;
	default:
		*kind = LUCENE_TERM;
		return *at == '"' ? skip_phrase(at) : skip_word(at);
	}
}

bool lucene_next(const char **at, struct lucene_token *token, GError **error)
{
	const char *start = *at, *end = skip_blank(start);

	g_string_truncate(token->text, 0);
	token->kind = end > start ? LUCENE_SPACE : LUCENE_OTHER;
	if (end > start) {
		bool has_comment = memchr(start, '/', end - start) != NULL;

		g_string_append_len(token->text, has_comment ? " " : start,
				    has_comment ? 1 : end - start);
		*at = end;
		return true;
	}
	if (*start == '[' || (*start == '{' && !local_params_start(start)))
		return take_range(at, token->text, error);
	if ((end = token_end(start, &token->kind)) == NULL)
		return scan_fail(start, "a whole term, phrase or operator", error);
	g_string_append_len(token->text, start, end - start);
	if (token->kind == LUCENE_TERM && *start != '"' && *skip_blank(end) == ':') {
		token->kind = LUCENE_FIELD;
		g_string_append_c(token->text, ':');
		end = skip_blank(end) + 1;
	}
	*at = end;
	return true;
}

char *lucene_value(const struct lucene_token *token)
{
	const GString *text = token->text;

	if (text->str[0] == '"')
		return scan_unescape(text->str + 1, text->len - 2);
	return scan_unescape(text->str, text->len - (token->kind == LUCENE_FIELD));
}

static bool is_negative(const char *text)
{
	static const char *const negations[] = { "-", "!", "NOT", NULL };
	static const char *const connectives[] = { "AND", "OR", "&&", "||", NULL };
	g_autoptr(GString) spelling = g_string_new(NULL);
	struct lucene_token token = { .text = spelling };
	bool negated = false, in_clause = false, any = false;

	for (int open = 0; *text != '\0' && lucene_next(&text, &token, NULL);
	     open += (token.kind == LUCENE_OPEN) - (token.kind == LUCENE_CLOSE)) {
		if (open > 0 || token.kind == LUCENE_FIELD ||
		    g_strv_contains(connectives, spelling->str))
			continue;
		if (token.kind == LUCENE_CLOSE)
			return false;
		if (token.kind == LUCENE_SPACE) {
			negated = negated && !in_clause;
			in_clause = false;
		} else if (g_strv_contains(negations, spelling->str)) {
			negated = true;
		} else if (negated) {
			any = in_clause = true;
		} else {
			return false;
		}
	}
	return any;
}

char *lucene_complete_negative(const char *text)
{
	size_t length = strlen(text), wrapped = 0;

	while (text[wrapped] == '(' && text[length - 1 - wrapped] == ')')
		wrapped++;

	g_autofree char *inner = g_strndup(text + wrapped, length - 2 * wrapped);

	return is_negative(inner) ? g_strconcat(inner, " *:*", NULL) : NULL;
}

void lucene_escape(GString *out, const char *text)
{
	for (const char *at = text; *at != '\0'; at++) {
		if (g_ascii_ispunct(*at) || space_length(at) > 0)
			g_string_append_c(out, '\\');
		g_string_append_c(out, *at);
	}
}

char *lucene_disarm_fields(const char *text, bool (*is_refused)(const char *name))
{
	GString *out = g_string_new(NULL);
	bool after_refused = false;

	for (const char *at = text, *end; *at != '\0'; at = end) {
		end = skip_word(at);
		if (end > at) {
			g_autofree char *word = scan_unescape(at, end - at);

			/* It stays set, since a comment may stand between a name and its colon. */
			after_refused |= is_refused(word);
		} else {
			end = g_utf8_next_char(at);
			if (*at == ':' && after_refused)
				g_string_append_c(out, '\\');
		}
		g_string_append_len(out, at, end - at);
	}
	return g_string_free(out, FALSE);
}
