#include <trimgate/sid.h>

static void test_text_survives_the_binary_form(void)
{
	static const char *const sids[] = {
		"S-1-1-0",
		"S-1-5",
		"S-1-5-21-4294967295-0-3-513",
		"S-1-0x010000000000-1",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(sids); i++) {
		g_autoptr(GBytes) bytes = tg_sid_encode(sids[i]);
		g_autofree char *text =
			tg_sid_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

		g_assert_cmpstr(text, ==, sids[i]);
	}
}

static void test_truncated_sid_is_refused(void)
{
	static const uint8_t everyone[] = { 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0 };
	g_autofree char *whole = tg_sid_decode(everyone, sizeof(everyone));

	g_assert_cmpstr(whole, ==, TG_SID_EVERYONE);
	for (size_t length = 0; length < sizeof(everyone); length++)
		g_assert_null(tg_sid_decode(everyone, length));
}

static void test_other_spellings_are_refused(void)
{
	static const char *const texts[] = {
		"",
		"S-1-",
		"s-1-1-0",
		"S-1-1-",
		"S-1-1-00",
		"S-1-1--1",
		"S-1-1-4294967296",
		"S-1-1-0 ",
		"S-1-5-1-2-3-4-5-6-7-8-9-10-11-12-13-14-15-16",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_assert_false(tg_sid_is_valid(texts[i]));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sid/text-survives-the-binary-form", test_text_survives_the_binary_form);
	g_test_add_func("/sid/truncated-sid-is-refused", test_truncated_sid_is_refused);
	g_test_add_func("/sid/other-spellings-are-refused", test_other_spellings_are_refused);
	return g_test_run();
}
