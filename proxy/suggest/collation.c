#include "collation.h"

#include "answer/tree.h"

static const struct misspelling *misspelling_at(const GArray *misspellings, size_t index)
{
	return &g_array_index(misspellings, struct misspelling, index);
}

/* Adds the choices whose ranks from this index on add up to total. */
static void add_choices(GPtrArray *choices, const GArray *misspellings, size_t most, guint8 *choice,
			size_t index, size_t total)
{
	if (index == misspellings->len) {
		if (total == 0)
			g_ptr_array_add(choices, g_memdup2(choice, misspellings->len));
		return;
	}

	size_t ranks = MIN(total + 1, misspelling_at(misspellings, index)->candidates->len);

	for (choice[index] = 0; choice[index] < ranks && choices->len < most; choice[index]++)
		add_choices(choices, misspellings, most, choice, index + 1, total - choice[index]);
}

GPtrArray *collation_choices(const GArray *misspellings, size_t most)
{
	GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
	g_autofree guint8 *choice = g_malloc0(misspellings->len);

	for (size_t total = 0; total < most && misspellings->len > 0; total++)
		add_choices(choices, misspellings, most, choice, 0, total);
	return choices;
}

static const char *correction(const GArray *misspellings, const guint8 *choice, size_t index)
{
	const GArray *candidates = misspelling_at(misspellings, index)->candidates;

	return g_array_index(candidates, struct candidate, choice[index]).text;
}

char *collation_text(const char *typed, const GArray *misspellings, const guint8 *choice)
{
	GString *text = g_string_new(typed);

	for (size_t i = misspellings->len; i-- > 0;) {
		const struct word *word = misspelling_at(misspellings, i)->word;

		g_string_erase(text, word->start, word->end - word->start);
		g_string_insert(text, word->start, correction(misspellings, choice, i));
	}
	return g_string_free(text, FALSE);
}

json_t *collation_describe(const char *typed, const GArray *misspellings, const guint8 *choice,
			   gint64 hits)
{
	g_autofree char *text = collation_text(typed, misspellings, choice);
	json_t *corrections = tree_list();

	for (size_t i = 0; i < misspellings->len; i++)
		tree_list_add(corrections, misspelling_at(misspellings, i)->word->text,
			      json_string(correction(misspellings, choice, i)));
	return json_pack("{ss so so}", "collationQuery", text, "hits", tree_long(hits),
			 "misspellingsAndCorrections", corrections);
}
