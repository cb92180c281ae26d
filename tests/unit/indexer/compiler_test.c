#include "access/classic.h"
#include "access/compiler.h"

#include <trimgate/intern.h>
#include <trimgate/token.h>

enum {
	SEED = 20270102,
	USERS_PER_CASE = 24,
};

static tg_principal numbered(int number)
{
	g_autofree char *sid = g_strdup_printf("S-1-5-21-1-2-3-%d", number);

	return tg_principal_from_sid(sid);
}

static tg_gates *random_gates(GRand *random, int principals, int max_length)
{
	tg_principal special[TG_UNIVERSAL_COUNT + 1] = { tg_principal_anyone() };
	tg_gates *gates = tg_gates_new();

	tg_principal_universal(special + 1);
	for (int count = g_rand_int_range(random, 0, 4); count > 0; count--) {
		g_autoptr(tg_gate) gate = tg_gate_new();

		for (int length = g_rand_int_range(random, 0, max_length); length > 0; length--) {
			int pick = g_rand_int_range(random, -2, principals * 2);

			tg_gate_append(gate,
				       pick < 0 ? special[g_rand_int_range(random, 0, 4)]
						: numbered(pick / 2),
				       g_rand_double(random) < 0.7);
		}
		tg_gates_add(gates, gate);
	}
	return gates;
}

static struct tg_holdings *random_user(GRand *random, int principals)
{
	tg_principal held[TG_UNIVERSAL_COUNT + 5];
	size_t count = TG_UNIVERSAL_COUNT + g_rand_int_range(random, 0, 6);

	tg_principal_universal(held);
	for (size_t i = TG_UNIVERSAL_COUNT; i < count; i++)
		held[i] = numbered(g_rand_int_range(random, 0, principals));
	/* Now and then a user from outside the directory, who holds none of its SIDs. */
	return tg_holdings_new(held, g_rand_int_range(random, 0, 10) == 0 ? 0 : count);
}

static bool passes_a_rule(const GPtrArray *rules, const struct tg_holdings *user)
{
	bool passes = false;

	for (size_t i = 0; i < rules->len; i++) {
		g_autoptr(tg_gates) rule = tg_gates_parse(rules->pdata[i], NULL);

		passes |= tg_gates_pass(rule, user);
	}
	return passes;
}

static bool meets(json_t *tokens, const struct tg_holdings *user)
{
	bool met = false;

	for (size_t i = 0; i < json_array_size(tokens); i++)
		met |= tg_holdings_contain(
			user, tg_intern_number(json_string_value(json_array_get(tokens, i))));
	return met;
}

static bool passes_classic(json_t *fields, const struct tg_holdings *user)
{
	json_t *allow = json_object_get(fields, "allow_token_document");
	bool is_open = g_str_equal(json_string_value(json_array_get(allow, 0)), TG_OPEN_LEVEL);

	return (is_open || meets(allow, user)) &&
	       !meets(json_object_get(fields, "deny_token_document"), user);
}

static void check_random_cases(int cases, int principals, int max_length)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	int passed = 0, passed_classic = 0;

	for (int i = 0; i < cases; i++) {
		g_autoptr(tg_gates) gates = random_gates(random, principals, max_length);
		g_autoptr(GPtrArray) rules = compile_rules(gates);
		g_autoptr(json_t) classic = json_object();

		classic_set_level(classic, "document", gates);
		for (int j = 0; j < USERS_PER_CASE; j++) {
			g_autofree struct tg_holdings *user = random_user(random, principals);
			bool expected = tg_gates_pass(gates, user);

			g_assert_cmpint(passes_a_rule(rules, user), ==, expected);
			g_assert_cmpint(passes_classic(classic, user), <=, expected);
			passed += expected && gates->len > 0;
			passed_classic += passes_classic(classic, user) && gates->len > 0;
		}
	}
	g_assert_cmpint(passed, >, cases);
	g_assert_cmpint(passed_classic, >, 0);
}

static void test_compiled_rules_equal_direct_evaluation(void)
{
	check_random_cases(4000, 8, 9);
}

static void test_long_mixed_lists_equal_direct_evaluation(void)
{
	check_random_cases(30, 400, 600);
}

static void test_usual_lists_give_rules_that_files_share(void)
{
	static const char *const cases[][2] = {
		{ "+AD:b,+AD:a", "+AD:a +AD:b" },
		{ "+AD:a,-AD:d,+AD:b,-AD:e", "+AD:a +AD:b&-AD:d,+*" },
		{ "+AD:a&+AD:S-1-1-0", "+AD:a" },
		{ "-AD:S-1-5-11,+AD:a", "-*" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(tg_gates) gates = tg_gates_parse(cases[i][0], NULL);
		g_autoptr(GPtrArray) rules = compile_rules(gates);

		g_ptr_array_add(rules, NULL);

		g_autofree char *joined = g_strjoinv(" ", (char **)rules->pdata);

		g_assert_cmpstr(joined, ==, cases[i][1]);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/compiler/compiled-rules-equal-direct-evaluation",
			test_compiled_rules_equal_direct_evaluation);
	g_test_add_func("/compiler/long-mixed-lists-equal-direct-evaluation",
			test_long_mixed_lists_equal_direct_evaluation);
	g_test_add_func("/compiler/usual-lists-give-rules-that-files-share",
			test_usual_lists_give_rules_that_files_share);
	return g_test_run();
}
