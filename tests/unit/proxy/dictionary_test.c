#include "trim/dictionary.h"

static void test_each_passed_rule_gives_its_token_once(void)
{
	static const struct {
		const char *rule;
		bool passes;
	} cases[] = {
		{ "+AD:a", true },	 { "+AD:c", false },
		{ "+AD:a,+AD:b", true }, { "+AD:a&-AD:b,+*", false },
		{ "-AD:c,+*", true },	 { "+*", true },
		{ "-*", false },	 { "-AD:a,+AD:b", false },
	};
	tg_principal held[] = { tg_principal_new("AD", "a"), tg_principal_new("AD", "b") };
	g_autofree struct tg_holdings *user = tg_holdings_new(held, G_N_ELEMENTS(held));

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
		g_autoptr(GString) matched = g_string_new(NULL);
		struct dictionary *dictionary = dictionary_new();
		char token[TG_TOKEN_LENGTH + 1];

		tg_token_of_rule(cases[i].rule, token);
		tg_rule_split(cases[i].rule, pieces);
		g_assert_true(dictionary_add(dictionary, pieces->pdata[0], NULL));
		g_assert_true(dictionary_add(dictionary, pieces->pdata[0], NULL));
		dictionary_match(dictionary, user, matched);
		g_assert_cmpstr(matched->str, ==, cases[i].passes ? token : "");
		dictionary_free(dictionary);
	}
}

static void add_rule(struct dictionary *dictionary, const char *rule)
{
	g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);

	tg_rule_split(rule, pieces);
	for (size_t i = 0; i < pieces->len; i++)
		g_assert_true(dictionary_add(dictionary, pieces->pdata[i], NULL));
}

static char *random_rule(GRand *random)
{
	GString *rule = g_string_new(NULL);

	for (int left = g_rand_int_range(random, 1, 8); left > 0; left--) {
		int principal = g_rand_int_range(random, 0, 9);

		if (rule->len > 0)
			g_string_append_c(rule, g_rand_int_range(random, 0, 4) == 0 ? '&' : ',');
		g_string_append_c(rule, g_rand_int_range(random, 0, 3) == 0 ? '-' : '+');
		if (principal == 8)
			g_string_append_c(rule, '*');
		else
			g_string_append_printf(rule, "AD:%d", principal);
	}
	return g_string_free(rule, FALSE);
}

static void assert_matches_as_gates_do(const struct dictionary *dictionary, GHashTable *rules)
{
	tg_principal held[] = { tg_principal_new("AD", "1"), tg_principal_new("AD", "4"),
				tg_principal_new("AD", "6") };
	g_autofree struct tg_holdings *user = tg_holdings_new(held, G_N_ELEMENTS(held));
	g_autoptr(GString) matched = g_string_new(NULL);
	g_autoptr(GList) texts = g_hash_table_get_keys(rules);
	size_t passed = 0;

	dictionary_match(dictionary, user, matched);
	for (const GList *text = texts; text != NULL; text = text->next) {
		g_autoptr(tg_gates) gates = tg_gates_parse(text->data, NULL);
		char token[TG_TOKEN_LENGTH + 1];

		tg_token_of_rule(text->data, token);
		g_assert_cmpint(strstr(matched->str, token) != NULL, ==,
				tg_gates_pass(gates, user));
		passed += tg_gates_pass(gates, user);
	}
	g_assert_cmpuint(matched->len + 1, ==, passed * (TG_TOKEN_LENGTH + 1));
	g_assert_cmpuint(dictionary_size(dictionary), ==, g_hash_table_size(rules));
}

static void test_random_rules_match_before_and_after_a_census(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
	struct dictionary *dictionary = dictionary_new();

	for (int i = 0; i < 3000; i++) {
		char *rule = random_rule(random);

		add_rule(dictionary, rule);
		g_hash_table_add(all, rule);
	}
	assert_matches_as_gates_do(dictionary, all);
	g_assert_null(dictionary_end_census(dictionary));

	g_autoptr(GList) texts = g_hash_table_get_keys(all);

	dictionary_begin_census(dictionary);
	for (const GList *text = texts; text != NULL; text = text->next)
		if (g_rand_boolean(random) && g_hash_table_add(kept, text->data))
			add_rule(dictionary, text->data);

	struct dictionary *smaller = dictionary_end_census(dictionary);

	assert_matches_as_gates_do(smaller, kept);
	dictionary_free(smaller);
	dictionary_free(dictionary);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/dictionary/each-passed-rule-gives-its-token-once",
			test_each_passed_rule_gives_its_token_once);
	g_test_add_func("/dictionary/random-rules-match-before-and-after-a-census",
			test_random_rules_match_before_and_after_a_census);
	return g_test_run();
}
