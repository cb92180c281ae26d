#include "dictionary.h"

struct rule {
	char token[TG_TOKEN_LENGTH + 1];
	tg_gates *gates;
	/* One of the gates. Only holders of a principal that it allows need to try this rule. */
	const tg_gate *anchor;
};

struct dictionary {
	struct tg_rule_joiner *joiner;
	GHashTable *by_token;
	GHashTable *by_principal; /* a GPtrArray of the rules anchored on each */
};

static void rule_free(void *data)
{
	struct rule *rule = data;

	g_ptr_array_unref(rule->gates);
	g_free(rule);
}

struct dictionary *dictionary_new(void)
{
	struct dictionary *dictionary = g_new(struct dictionary, 1);

	dictionary->joiner = tg_rule_joiner_new();
	dictionary->by_token = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, rule_free);
	dictionary->by_principal =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	return dictionary;
}

void dictionary_free(struct dictionary *dictionary)
{
	if (dictionary == NULL)
		return;
	g_hash_table_unref(dictionary->by_principal);
	g_hash_table_unref(dictionary->by_token);
	tg_rule_joiner_free(dictionary->joiner);
	g_free(dictionary);
}

static void dictionary_index(struct dictionary *dictionary, tg_principal principal,
			     struct rule *rule)
{
	GPtrArray *rules =
		g_hash_table_lookup(dictionary->by_principal, GUINT_TO_POINTER(principal));

	if (rules == NULL) {
		rules = g_ptr_array_new();
		g_hash_table_insert(dictionary->by_principal, GUINT_TO_POINTER(principal), rules);
	}
	g_ptr_array_add(rules, rule);
}

bool dictionary_add(struct dictionary *dictionary, const char *piece, GError **error)
{
	g_autofree char *text = NULL;
	struct rule parsed = { 0 };

	if (!tg_rule_joiner_add(dictionary->joiner, piece, &text, error))
		return false;
	if (text == NULL)
		return true;
	tg_token_of_rule(text, parsed.token);
	if (g_hash_table_contains(dictionary->by_token, parsed.token))
		return true;
	if ((parsed.gates = tg_gates_parse(text, error)) == NULL)
		return false;

	struct rule *rule = g_memdup2(&parsed, sizeof(parsed));

	rule->anchor = rule->gates->pdata[0];
	g_hash_table_insert(dictionary->by_token, rule->token, rule);
	for (size_t i = 0; i < rule->anchor->len; i++)
		if (tg_gate_entry(rule->anchor, i)->allow)
			dictionary_index(dictionary, tg_gate_entry(rule->anchor, i)->principal,
					 rule);
	return true;
}

size_t dictionary_size(const struct dictionary *dictionary)
{
	return g_hash_table_size(dictionary->by_token);
}

static void dictionary_match_anchored(const struct dictionary *dictionary,
				      const struct tg_holdings *user, tg_principal principal,
				      GString *tokens)
{
	const GPtrArray *rules =
		g_hash_table_lookup(dictionary->by_principal, GUINT_TO_POINTER(principal));

	for (size_t i = 0; rules != NULL && i < rules->len; i++) {
		const struct rule *rule = rules->pdata[i];
		gssize decider = tg_gate_decider(rule->anchor, user);

		/* A rule with several anchors counts under the one that decides. */
		if (tg_gate_entry(rule->anchor, decider)->principal != principal ||
		    !tg_gates_pass(rule->gates, user))
			continue;
		g_string_append_len(tokens, rule->token, TG_TOKEN_LENGTH);
		g_string_append_c(tokens, ',');
	}
}

void dictionary_match(const struct dictionary *dictionary, const struct tg_holdings *user,
		      GString *tokens)
{
	size_t start = tokens->len;

	dictionary_match_anchored(dictionary, user, tg_principal_anyone(), tokens);
	for (size_t i = 0; i < user->count; i++)
		dictionary_match_anchored(dictionary, user, user->principals[i], tokens);
	if (tokens->len > start)
		g_string_truncate(tokens, tokens->len - 1);
}
