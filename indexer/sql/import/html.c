#include "html.h"

#include <glib.h>
#include <libxml/HTMLparser.h>
#include <stdbool.h>
#include <string.h>

/* The parser proper is left to the sandbox: this only scans, in one pass. */

enum {
	MAX_ENTITY_LENGTH = 12
};

static bool tag_is(const char *name, size_t length, const char *const *names)
{
	for (; *names != NULL; names++)
		if (strlen(*names) == length && g_ascii_strncasecmp(name, *names, length) == 0)
			return true;
	return false;
}

static const char *after(const char *html, const char *end)
{
	for (; *html != '\0'; html++)
		if (g_ascii_strncasecmp(html, end, strlen(end)) == 0)
			return html + strlen(end);
	return html;
}

static const char *after_attributes(const char *html)
{
	for (; *html != '\0' && *html != '>'; html++)
		if (html[0] == '=' && (html[1] == '"' || html[1] == '\''))
			html = after(html + 2, (char[]){ html[1], '\0' }) - 1;
	return html + (*html == '>');
}

static const char *read_tag(const char *html, GString *text)
{
	static const char *const unseen[] = { "script", "style", NULL };
	static const char *const within_words[] = { "a",    "b",     "i",    "u",      "em",
						    "span", "font",  "code", "strong", "sub",
						    "sup",  "small", "mark", NULL };
	const char *name = html + 1 + (html[1] == '/');
	size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);

	if (g_str_has_prefix(html, "<!--"))
		return after(html, "-->");
	if (!tag_is(name, length, within_words) && text->len > 0 &&
	    text->str[text->len - 1] != '\n')
		g_string_append_c(text, '\n');
	if (html[1] == '/' || !tag_is(name, length, unseen))
		return after_attributes(name);

	g_autofree char *end = g_strdup_printf("</%.*s", (int)length, name);

	return after_attributes(after(name, end));
}

static gunichar character_of_entity(const char *name)
{
	if (name[0] == '#')
		return g_ascii_tolower(name[1]) == 'x' ? g_ascii_strtoull(name + 2, NULL, 16)
						       : g_ascii_strtoull(name + 1, NULL, 10);

	const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);

	return g_str_equal(name, "nbsp") ? ' ' : entity != NULL ? entity->value : 0;
}

static const char *read_entity(const char *html, GString *text)
{
	size_t length = strspn(html + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "#");
	g_autofree char *name = g_strndup(html + 1, MIN(length, MAX_ENTITY_LENGTH));
	gunichar character = html[1 + length] == ';' ? character_of_entity(name) : 0;
	bool is_known = character != 0 && g_unichar_validate(character);

	g_string_append_unichar(text, is_known ? character : '&');
	return html + (is_known ? length + 2 : 1);
}

char *html_to_text(const char *html)
{
	GString *text = g_string_new(NULL);

	while (*html != '\0') {
		if (html[0] == '<' &&
		    (g_ascii_isalpha(html[1]) || (html[1] && strchr("/!?", html[1]))))
			html = read_tag(html, text);
		else if (html[0] == '&')
			html = read_entity(html, text);
		else
			g_string_append_c(text, *html++);
	}
	return g_strstrip(g_string_free(text, FALSE));
}
