#include "identity/user.h"

#include <trimgate/error.h>

static void test_tokens_are_read(void)
{
	g_autoptr(user) ann = user_parse("AUTHORIZED:AD\nTOKEN:AD:a\nTOKEN:AD:b\n", NULL);

	g_assert_cmpuint(ann->holdings->count, ==, 2);
	g_assert_true(tg_holdings_contain(ann->holdings, tg_principal_new("AD", "b")));
}

static void test_anything_but_a_whole_answer_fails(void)
{
	static const struct {
		const char *text;
		enum tg_error code;
	} cases[] = {
		{ "", TG_ERROR_UNAVAILABLE },
		{ "AUTHORIZED:AD\nTOKEN:AD:a", TG_ERROR_UNAVAILABLE },
		{ "AUTHORIZED:AD\nTOKEN:AD:a,b\n", TG_ERROR_UNAVAILABLE },
		{ "AUTHORIZED:AD\nUNREACHABLEAUTHORITY:B\n", TG_ERROR_UNAVAILABLE },
		{ "AUTHORIZED:AD\nUNAUTHORIZED:B\n", TG_ERROR_DENIED },
		{ "USERNOTFOUND:AD\nTOKEN:AD:DEAD_AUTHORITY\n", TG_ERROR_DENIED },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(user_parse(cases[i].text, &error));
		g_assert_error(error, TG_ERROR, (int)cases[i].code);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/user/tokens-are-read", test_tokens_are_read);
	g_test_add_func("/user/anything-but-a-whole-answer-fails",
			test_anything_but_a_whole_answer_fails);
	return g_test_run();
}
