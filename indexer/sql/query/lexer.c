#include "lexer.h"

#include "sql/dih/template.h"

#include <string.h>

/* The length of what a string holds at this place: a variable, an escape or a character. */
static size_t unit_length(const char *text, char quote, bool backslash_escapes)
{
	bool is_escape = text[0] == quote ? text[1] == quote
					  : backslash_escapes && text[0] == '\\' && text[1] != '\0';

	return template_variable_length(text) ?: is_escape ? 2 : 1;
}

static struct lexeme quoted_at(const char *sql, enum lexeme_kind kind, bool backslash_escapes)
{
	char quote = sql[0] == '[' ? ']' : sql[0];

	for (size_t i = 1; sql[i] != '\0'; i += unit_length(sql + i, quote, backslash_escapes))
		if (sql[i] == quote && sql[i + 1] != quote)
			return (struct lexeme){ kind, i + 1 };
	return (struct lexeme){ LEXEME_CODE, 1 };
}

static size_t comment_length(const char *sql, const struct dialect *dialect)
{
	/* To MySQL, 1--1 is a subtraction. */
	if (g_str_has_prefix(sql, dialect == &mysql_dialect ? "-- " : "--"))
		return strcspn(sql, "\n");

	const char *end = g_str_has_prefix(sql, "/*") ? strstr(sql + 2, "*/") : NULL;

	return end != NULL ? end + 2 - sql : 0;
}

struct lexeme lexeme_at(const char *sql, const struct dialect *dialect)
{
	size_t length;

	if ((length = template_variable_length(sql)) > 0)
		return (struct lexeme){ LEXEME_VARIABLE, length };
	if ((length = comment_length(sql, dialect)) > 0)
		return (struct lexeme){ LEXEME_COMMENT, length };
	if (strchr(dialect->string_quotes, sql[0]) != NULL)
		return quoted_at(sql, LEXEME_STRING, dialect->backslash_escapes);
	if (strchr(dialect->name_quotes, sql[0]) != NULL)
		return quoted_at(sql, LEXEME_NAME, false);
	return (struct lexeme){ LEXEME_CODE, 1 };
}

static void append_escape(GString *text, const char *escape)
{
	static const char letters[] = "nrt", meanings[] = "\n\r\t";
	const char *letter = strchr(letters, escape[1]);

	/* MySQL keeps these two for LIKE. */
	if (escape[1] == '%' || escape[1] == '_')
		g_string_append_c(text, '\\');
	g_string_append_c(text, letter != NULL ? meanings[letter - letters] : escape[1]);
}

char *lexeme_unquote(const char *sql, struct lexeme string, const struct dialect *dialect)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 1, length; i < string.length - 1; i += length) {
		length = unit_length(sql + i, sql[0], dialect->backslash_escapes);
		if (length == 2)
			append_escape(text, sql + i);
		else
			g_string_append_len(text, sql + i, (gssize)length);
	}
	return g_string_free(text, FALSE);
}

static bool opens_subquery(const char *rest)
{
	rest += strspn(rest, " \t\r\n");
	return g_ascii_strncasecmp(rest, "SELECT", strlen("SELECT")) == 0;
}

static void mask_parentheses(char *mask, enum mask_depth depth)
{
	size_t open = 0;

	for (char *at = mask; *at != '\0'; at++) {
		bool was_open = open > 0;

		if (*at == '(' && (was_open || depth == MASK_PARENTHESES || opens_subquery(at + 1)))
			open++;
		else if (*at == ')' && was_open)
			open--;
		if (was_open && open > 0)
			*at = ' ';
	}
}

char *sql_mask(const char *sql, const struct dialect *dialect, enum mask_depth depth)
{
	static const char fillers[] = { [LEXEME_CODE] = '_',
					[LEXEME_STRING] = '$',
					[LEXEME_NAME] = '_',
					[LEXEME_COMMENT] = ' ',
					[LEXEME_VARIABLE] = '$' };
	char *mask = g_strdup(sql);
	struct lexeme lexeme;

	for (size_t i = 0; sql[i] != '\0'; i += lexeme.length) {
		lexeme = lexeme_at(sql + i, dialect);
		if (lexeme.kind != LEXEME_CODE || !g_ascii_isprint(sql[i]))
			memset(mask + i, g_ascii_isspace(sql[i]) ? ' ' : fillers[lexeme.kind],
			       lexeme.length);
	}
	if (depth != MASK_NOTHING)
		mask_parentheses(mask, depth);
	return mask;
}

ptrdiff_t mask_find(const char *mask, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int start = -1;

	if (g_regex_match(regex, mask, 0, &match))
		g_match_info_fetch_pos(match, 0, &start, NULL);
	return start;
}

bool mask_has(const char *mask, const char *pattern)
{
	return mask_find(mask, pattern) >= 0;
}
