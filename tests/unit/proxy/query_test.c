#include "query/json_request.h"
#include "query/local_params.h"
#include "query/loose_json.h"
#include "query/lucene.h"
#include "search/multipart.h"
#include "suggest/distance.h"

#include <string.h>

#define PART "--b\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\na\r\nb\r\n"

static char *joined(const tg_form *form)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < form->len; i++)
		g_string_append_printf(text, "%s=%s|", tg_form_param(form, i)->name,
				       tg_form_param(form, i)->value);
	return g_string_free(text, FALSE);
}

/* Returns the tokens joined by "|", or NULL. */
static char *tokens_of(const char *text)
{
	g_autoptr(GString) all = g_string_new(NULL);
	g_autoptr(GString) spelling = g_string_new(NULL);
	struct lucene_token token = { .text = spelling };

	while (*text != '\0') {
		if (!lucene_next(&text, &token, NULL))
			return NULL;
		g_string_append_printf(all, "%s|", spelling->str);
	}
	return g_strdup(all->str);
}

static void test_lucene_tokens_end_where_solrs_do(void)
{
	static const char *const cases[][2] = {
		{ "a:b-c/d*", "a:|b-c/d*|" },
		{ "a /* x /* y */ */ :\"b \\\" c\"~2", "a:|\"b \\\" c\"|~2|" },
		{ "a^2/\"/ b", "a|^2|/\"/| |b|" },
		{ "/a\\\\/ b/", "/a\\\\/ b/|" },
		{ "{ !a\n TO \t\"b ]\"]", "{\\!a\n TO \"b ]\"]|" },
		{ "({!a b='}'}c)", "(|{!a b='}'}c|)|" },
		{ "\"open", NULL },
		{ "[a TO", NULL },
		{ "a^b", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *tokens = tokens_of(cases[i][0]);

		g_assert_cmpstr(tokens, ==, cases[i][1]);
	}
}

static void test_negative_queries_are_completed(void)
{
	static const char *const cases[][2] = {
		{ "-a:b AND NOT (c d) !e^2", "-a:b AND NOT (c d) !e^2 *:*" },
		{ "((-(a)))", "-(a) *:*" },
		{ "(-a) -(b)", NULL },
		{ "-a b", NULL },
		{ "()", NULL },
		{ "", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *whole = lucene_complete_negative(cases[i][0]);

		g_assert_cmpstr(whole, ==, cases[i][1]);
	}
}

static void test_local_params_keep_order_and_references(void)
{
	const char *at = "{!join a = 1 b='\\u00e9\\ud83d\\ude00\\'' a=$c}rest";
	g_autoptr(tg_form) params = local_params_parse(&at, NULL);
	g_autofree char *text = joined(params);

	g_assert_cmpstr(text, ==, "type=join|a=1|b=é😀'|$a=c|");
	g_assert_cmpstr(at, ==, "rest");
}

static void test_json_parts_are_merged_into_parameters(void)
{
	g_autoptr(tg_form) params = tg_form_new();

	tg_form_add(params, "rows", "1");
	tg_form_add(params, "json", "{limit:5, /* c */ filter:'a', facet:{x:'sum(p)'},} # end");
	tg_form_add(params, "json.filter", "[b]");
	tg_form_add(params, "json.facet.y", "{terms:f}");
	g_assert_true(json_request_flatten(params, NULL));

	g_autofree char *text = joined(params);

	g_assert_cmpstr(text, ==,
			"rows=5|fq=a|fq=b|json.facet={\"x\":\"sum(p)\",\"y\":{\"terms\":\"f\"}}|");
}

static bool reads_local_params(const char *text)
{
	g_autoptr(tg_form) params =
		local_params_start(text) ? local_params_parse(&text, NULL) : NULL;

	return params != NULL;
}

static bool reads_json(const char *text)
{
	g_autoptr(json_t) value = loose_json_parse(text, NULL);

	return value != NULL;
}

static bool reads_lucene(const char *text)
{
	g_autofree char *tokens = tokens_of(text);

	return tokens != NULL;
}

static bool reads_multipart(const char *text)
{
	g_autoptr(tg_form) params = tg_form_new();
	g_autoptr(GString) body = g_string_new(text);

	return multipart_decode(params, "multipart/form-data; boundary=\"b\"", body, NULL);
}

static void test_every_truncation_is_refused(void)
{
	static const struct {
		bool (*reads)(const char *text);
		const char *text;
	} cases[] = {
		{ reads_local_params, "{!a b='\\ud83d\\ude00\\\\' c=$d e=\"}\"}" },
		{ reads_json, "{a:[1,'\\u00e9',{\"b\":null}] /* c */}" },
		{ reads_lucene, "[\"a\\\"\" TO b}" },
		{ reads_multipart, PART PART "--b--" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_true(cases[i].reads(cases[i].text));
		for (size_t length = 1; length < strlen(cases[i].text); length++) {
			g_autofree char *start = g_strndup(cases[i].text, length);

			g_assert_false(cases[i].reads(start));
		}
	}
}

static void edit_randomly(GString *word, GRand *random)
{
	int at = g_rand_int_range(random, 1, word->len - 1);
	char letter = word->str[at];

	g_string_erase(word, at, g_rand_boolean(random));
	if (g_rand_boolean(random))
		g_string_insert_c(word, at + g_rand_boolean(random),
				  g_rand_boolean(random) ? letter : 'z');
}

static void test_the_pattern_keeps_every_close_word(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	unsigned close = 0;

	for (int i = 0; i < 2000; i++) {
		g_autofree char *typed = g_strndup("abcdefghijkl", g_rand_int_range(random, 4, 13));
		g_autofree char *pattern = distance_pattern(typed);
		g_autoptr(GString) word = g_string_new(typed);

		edit_randomly(word, random);
		edit_randomly(word, random);
		if (distance_closeness(typed, word->str) == 0)
			continue;
		close++;
		g_assert_true(g_regex_match_simple(pattern, word->str, G_REGEX_ANCHORED, 0));
	}
	g_assert_cmpuint(close, >, 1000);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/lucene/tokens", test_lucene_tokens_end_where_solrs_do);
	g_test_add_func("/lucene/negative", test_negative_queries_are_completed);
	g_test_add_func("/local-params/parse", test_local_params_keep_order_and_references);
	g_test_add_func("/json-request/merge", test_json_parts_are_merged_into_parameters);
	g_test_add_func("/parsers/truncation", test_every_truncation_is_refused);
	g_test_add_func("/distance/pattern", test_the_pattern_keeps_every_close_word);
	return g_test_run();
}
