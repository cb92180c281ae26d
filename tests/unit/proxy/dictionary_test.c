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

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/dictionary/each-passed-rule-gives-its-token-once",
			test_each_passed_rule_gives_its_token_once);
	return g_test_run();
}
