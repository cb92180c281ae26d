#include "outcome.h"

#include <string.h>

struct ingredient {
	const char *name;
	int64_t value;
};

/* Raise a version when its parser finds more, and the files that it read are read again. */
static const struct ingredient parsers[PARSER_COUNT] = {
	[PARSER_TEXT] = { "text", 1 }, [PARSER_HTML] = { "html", 1 },	[PARSER_XML] = { "xml", 1 },
	[PARSER_MAIL] = { "mail", 1 }, [PARSER_PDF] = { "pdf", 1 },	[PARSER_RTF] = { "rtf", 1 },
	[PARSER_ZIP] = { "zip", 1 },   [PARSER_OOXML] = { "ooxml", 1 }, [PARSER_ODF] = { "odf", 1 },
	[PARSER_EPUB] = { "epub", 1 }, [PARSER_OLE] = { "ole", 1 },	[PARSER_DOC] = { "doc", 1 },
	[PARSER_XLS] = { "xls", 1 },   [PARSER_PPT] = { "ppt", 1 },	[PARSER_MSG] = { "msg", 1 },
};

static const char *const problems[GAP_COUNT] = {
	[GAP_FILE_SIZE] = "it is larger than max_file_size",
	[GAP_TIMEOUT] = "reading its text took longer than extract_timeout",
	[GAP_CRASH] = "its parser crashed, or needed more than extract_memory",
	[GAP_ENCRYPTED] = "it is encrypted",
	[GAP_INFLATED_SIZE] = "it unpacks to more than max_inflated_size",
	[GAP_TEXT_SIZE] = "its text was cut at max_text_size",
	[GAP_NESTING] = "it holds files nested deeper than max_nesting",
	[GAP_PART_COUNT] = "it holds too many files to read them all",
	[GAP_PART_SIZE] = "a file inside it is larger than max_file_size",
	[GAP_DAMAGED] = "it is damaged",
	[GAP_ENCRYPTED_PART] = "a file inside it is encrypted",
	[GAP_DAMAGED_PART] = "a file inside it is damaged",
	[GAP_SOLR_CELL_FAILED] = "Solr Cell could not read it",
	[GAP_UNKNOWN_TYPE] = "no parser knows its format; see solr_cell_url",
};

const char *outcome_problem(struct outcome outcome)
{
	int first = g_bit_nth_lsf(outcome.gaps, -1);

	return first >= 0 && first < GAP_COUNT ? problems[first] : NULL;
}

static int64_t sum_of_versions(void)
{
	int64_t sum = 0;

	for (size_t i = 0; i < PARSER_COUNT; i++)
		sum += parsers[i].value;
	return sum;
}

static void recipe_add(GString *recipe, struct ingredient ingredient)
{
	g_string_append_printf(recipe, "%s%s=%" G_GINT64_FORMAT, recipe->len > 0 ? " " : "",
			       ingredient.name, ingredient.value);
}

char *outcome_recipe(struct outcome outcome, const struct extract_settings *settings)
{
	const uint32_t unknown = OUTCOME_BIT(GAP_UNKNOWN_TYPE) | OUTCOME_BIT(GAP_LEFT_TO_SOLR_CELL);
	/* A setting counts only for the files that ran into it. */
	const struct {
		uint32_t gaps;
		struct ingredient ingredient;
	} causes[] = {
		{ OUTCOME_BIT(GAP_FILE_SIZE) | OUTCOME_BIT(GAP_PART_SIZE),
		  { "max_file_size", settings->max_file_size } },
		{ OUTCOME_BIT(GAP_TEXT_SIZE), { "max_text_size", settings->max_text_size } },
		{ OUTCOME_BIT(GAP_INFLATED_SIZE),
		  { "max_inflated_size", settings->max_inflated_size } },
		{ OUTCOME_BIT(GAP_NESTING), { "max_nesting", settings->max_nesting } },
		{ OUTCOME_BIT(GAP_CRASH), { "extract_memory", settings->extract_memory } },
		{ OUTCOME_BIT(GAP_TIMEOUT), { "extract_timeout", settings->extract_timeout } },
		/* A child that died has not said which parser it was in. */
		{ OUTCOME_BIT(GAP_CRASH) | OUTCOME_BIT(GAP_TIMEOUT), { "any", sum_of_versions() } },
		{ unknown | OUTCOME_BIT(GAP_UNKNOWN_PART), { "parsers", PARSER_COUNT } },
		{ unknown, { "solr_cell", settings->solr_cell_url != NULL } },
	};
	GString *recipe = g_string_new(NULL);

	for (size_t i = 0; i < PARSER_COUNT; i++)
		if (outcome.parsers & OUTCOME_BIT(i))
			recipe_add(recipe, parsers[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
		if (outcome.gaps & causes[i].gaps)
			recipe_add(recipe, causes[i].ingredient);
	if (recipe->len == 0)
		g_string_append(recipe, "none");
	return g_string_free(recipe, FALSE);
}

bool recipe_is_current(const char *recipe, const struct extract_settings *settings)
{
	if (g_str_equal(recipe, "none"))
		return true;

	g_autofree char *everything = outcome_recipe((struct outcome){ ~0U, ~0U }, settings);
	g_auto(GStrv) current = g_strsplit(everything, " ", -1);
	g_auto(GStrv) used = g_strsplit(recipe, " ", -1);

	for (char **ingredient = used; *ingredient != NULL; ingredient++)
		if (!g_strv_contains((const char *const *)current, *ingredient))
			return false;
	return *used != NULL;
}
