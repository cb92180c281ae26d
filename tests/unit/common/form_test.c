#include <trimgate/error.h>
#include <trimgate/form.h>

#include <string.h>

static void test_repeats_and_order_survive(void)
{
	static const char text[] = "fq=a+b&&flag&fq=%C3%A9%26%3D&q==";
	g_autoptr(tg_form) form = tg_form_new();
	g_autoptr(GString) again = g_string_new(NULL);

	g_assert_true(tg_form_decode(form, text, strlen(text), NULL));
	g_assert_cmpstr(tg_form_get(form, "fq"), ==, "a b");
	tg_form_encode(again, form);
	g_assert_cmpstr(again->str, ==, "fq=a+b&flag=&fq=%C3%A9%26%3D&q=%3D");
}

static void test_bad_bytes_are_refused(void)
{
	static const char texts[][6] = { "q=%00", "q=%ff", "q=aa%", "%zz=a", "q=a\0b" };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autoptr(tg_form) form = tg_form_new();
		g_autoptr(GError) error = NULL;

		g_assert_false(tg_form_decode(form, texts[i], 5, &error));
		g_assert_error(error, TG_ERROR, TG_ERROR_INVALID);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/form/repeats-and-order-survive", test_repeats_and_order_survive);
	g_test_add_func("/form/bad-bytes-are-refused", test_bad_bytes_are_refused);
	return g_test_run();
}
