#include "extract/outcome.h"

static const struct extract_settings usual = { 100, 100, 100, 8, 100, 100 };

static bool survives(struct outcome outcome, struct extract_settings changed)
{
	g_autofree char *recipe = outcome_recipe(outcome, &usual);

	g_assert_true(recipe_is_current(recipe, &usual));
	return recipe_is_current(recipe, &changed);
}

static void test_a_setting_affects_only_the_files_that_met_it(void)
{
	const struct {
		enum gap gap;
		struct extract_settings changed;
	} cases[] = {
		{ GAP_FILE_SIZE, { 999, 100, 100, 8, 100, 100 } },
		{ GAP_TEXT_SIZE, { 100, 999, 100, 8, 100, 100 } },
		{ GAP_INFLATED_SIZE, { 100, 100, 999, 8, 100, 100 } },
		{ GAP_NESTING, { 100, 100, 100, 9, 100, 100 } },
		{ GAP_CRASH, { 100, 100, 100, 8, 999, 100 } },
		{ GAP_TIMEOUT, { 100, 100, 100, 8, 100, 999 } },
		{ GAP_UNKNOWN_TYPE, { 100, 100, 100, 8, 100, 100, "http://solr.test" } },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct outcome outcome = { .gaps = OUTCOME_BIT(cases[i].gap) };

		g_assert_true(survives((struct outcome){ 0 }, cases[i].changed));
		for (size_t j = 0; j < G_N_ELEMENTS(cases); j++)
			g_assert_cmpint(survives(outcome, cases[j].changed), ==, i != j);
	}
}

static void test_a_newer_parser_affects_only_its_files(void)
{
	struct outcome zip = { OUTCOME_BIT(PARSER_ZIP) };
	g_autofree char *plain = outcome_recipe(zip, &usual);
	g_autofree char *with_old_pdf = g_strconcat(plain, " pdf=0", NULL);

	g_assert_null(strstr(plain, "pdf"));
	g_assert_true(recipe_is_current(plain, &usual));
	g_assert_false(recipe_is_current(with_old_pdf, &usual));
	g_assert_false(recipe_is_current("", &usual));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outcome/setting", test_a_setting_affects_only_the_files_that_met_it);
	g_test_add_func("/outcome/parser", test_a_newer_parser_affects_only_its_files);
	return g_test_run();
}
