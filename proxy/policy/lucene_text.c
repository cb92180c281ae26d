#include "lucene_text.h"

#include "queries.h"
#include "query/lucene.h"
#include "query/scanner.h"

enum {
	MAX_PARENTHESES = 100
};

struct walk {
	struct rewrite *rewrite;
	const char *at;
	struct lucene_token token;
	GString *out;
	int open;
};

/* The parentheses keep it from being read as local parameters of the whole text. */
static bool append_nested(struct walk *walk, rewrite_fn rule, const char *text, const char *type,
			  GError **error)
{
	g_autofree char *safe = rewrite_nested(walk->rewrite, rule, text, error);

	if (safe == NULL)
		return false;

	g_autofree char *reference = rewrite_bind(walk->rewrite, safe);

	g_string_append_printf(walk->out, "({!query%s v=%s})", type, reference);
	return true;
}

/* _query_:"..." and _val_:"..." hold a query and a function. */
static bool append_magic(struct walk *walk, const char *field, GError **error)
{
	scan_space(&walk->at);

	const char *start = walk->at;

	if (*start != '\0' && !lucene_next(&walk->at, &walk->token, error))
		return false;
	if (walk->token.kind != LUCENE_TERM)
		return scan_fail(start, "a query in quotes", error);

	g_autofree char *text = lucene_value(&walk->token);

	if (g_str_equal(field, "_val_"))
		return append_nested(walk, query_function, text, " defType=func", error);
	return append_nested(walk, query_rewrite, text, "", error);
}

static bool append_token(struct walk *walk, GError **error)
{
	const struct lucene_token *token = &walk->token;

	if (token->kind == LUCENE_NESTED)
		return append_nested(walk, query_rewrite, token->text->str, "", error);
	if (token->kind == LUCENE_FIELD) {
		g_autofree char *field = lucene_value(token);

		if (field_holds_tokens(field))
			return name_check(field, error);
		if (name_is_reserved(field))
			return append_magic(walk, field, error);
	}
	walk->open += (token->kind == LUCENE_OPEN) - (token->kind == LUCENE_CLOSE);
	g_string_append_len(walk->out, token->text->str, token->text->len);
	return walk->open <= MAX_PARENTHESES ||
	       tg_fail(error, TG_ERROR_TOO_LARGE, "parentheses are nested more than %d deep",
		       MAX_PARENTHESES);
}

char *lucene_text_rewrite(struct rewrite *rewrite, const char *text, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(GString) token = g_string_new(NULL);
	struct walk walk = { rewrite, text, { .text = token }, out };

	while (*walk.at != '\0')
		if (!lucene_next(&walk.at, &walk.token, error) || !append_token(&walk, error))
			return NULL;
	return g_string_free(g_steal_pointer(&out), FALSE);
}
