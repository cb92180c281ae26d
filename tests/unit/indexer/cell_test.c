#include "feed/cell.h"

#include <string.h>

struct sample {
	const char *text;
	const char *json; /* or a part of the error, after "!" */
	struct notation notation;
};

static void check_samples(enum field_type type, const struct sample *sample)
{
	for (; sample->text != NULL; sample++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(json_t) value = cell_parse(sample->text, type, &sample->notation, &error);
		g_autofree char *found = value ? json_dumps(value, JSON_ENCODE_ANY) : NULL;

		g_test_message("%s", sample->text);
		g_assert_cmpstr(found, ==, sample->json[0] != '!' ? sample->json : NULL);
		g_assert_true(value != NULL || strstr(error->message, sample->json + 1) != NULL);
	}
}

static void test_numbers(void)
{
	static const struct sample samples[] = {
		{ " +007 ", "7" },
		{ "-0,125", "-0.125" },
		{ ".5", "0.5" },
		{ "12.00", "12" },
		{ "1,234.5", "1234.5" },
		{ "1.234,5", "1234.5" },
		{ "1.234.567", "1234567" },
		{ "1\u00a0234", "1234" },
		{ "1234.125", "1234.125" },
		{ "1,5E+03", "1500" },
		{ "1.500E+03", "1500" },
		{ "9007199254740993", "9007199254740993" },
		{ "1.125", "!decimal_mark" },
		{ "1,125", "!decimal_mark" },
		{ "1.125", "1.125", { .decimal_mark = DECIMAL_MARK_POINT } },
		{ "1.125", "1125", { .decimal_mark = DECIMAL_MARK_COMMA } },
		{ "1.5", "!not a number", { .decimal_mark = DECIMAL_MARK_COMMA } },
		{ "1,23,4", "!not a number" },
		{ "-", "!not a number" },
		{ "true", "!not a number" },
		{ "5%", "!not a number" },
		{ "1e999", "!not a number" },
		{ 0 },
	};

	check_samples(FIELD_NUMBER, samples);
}

#define DAY(date) "\"" date "T00:00:00Z\""

static void test_dates(void)
{
	static const struct sample samples[] = {
		{ "2024-02-01", DAY("2024-02-01") },
		{ "2024/2/1 0:00", DAY("2024-02-01") },
		{ "2024-02-01T01:30:00+01:30", DAY("2024-02-01") },
		{ "1.2.2024", DAY("2024-02-01") },
		{ "13/02/2024", DAY("2024-02-13") },
		{ "2/13/2024 12:00:00 AM", DAY("2024-02-13") },
		{ "2/2/2024 1:00 pm +13", DAY("2024-02-02") },
		{ "01-Feb-2024", DAY("2024-02-01") },
		{ "June 1, 2024", DAY("2024-06-01") },
		{ "01/02/2024", "!date_order" },
		{ "01/02/2024", DAY("2024-01-02"), { DATE_ORDER_MDY } },
		{ "13/02/2024", "!not a date", { DATE_ORDER_MDY } },
		{ "13/02/24", "!four digits" },
		{ "2023-02-29", "!not a date" },
		{ "1 Foo 2024", "!not a date" },
		{ "2024-02-01 10:00 CET", "!not a date" },
		{ "45323", "!not a date" },
		{ 0 },
	};

	check_samples(FIELD_DATE, samples);
}

static void test_booleans(void)
{
	static const struct sample samples[] = {
		{ "TRUE", "true" },
		{ "Yes", "true" },
		{ "0", "false" },
		{ "WAHR", "!neither" },
		{ 0 },
	};

	check_samples(FIELD_BOOLEAN, samples);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cell/numbers", test_numbers);
	g_test_add_func("/cell/dates", test_dates);
	g_test_add_func("/cell/booleans", test_booleans);
	return g_test_run();
}
