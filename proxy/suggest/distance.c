#include "distance.h"

#include <stdbool.h>

enum {
	MAX_EDITS = 2,
};

#define MIN_CLOSENESS 0.5

static int count_edits(const gunichar *a, glong a_length, const gunichar *b, glong b_length)
{
	int edits[DISTANCE_MAX_LETTERS + 1][DISTANCE_MAX_LETTERS + 1];

	for (int i = 0; i <= a_length; i++) {
		for (int j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				edits[i][j] = i + j;
				continue;
			}

			bool swapped =
				i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
			int least = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;

			least = MIN(least, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			edits[i][j] = swapped ? MIN(least, edits[i - 2][j - 2] + 1) : least;
		}
	}
	return edits[a_length][b_length];
}

double distance_closeness(const char *typed, const char *candidate)
{
	glong a_length = 0, b_length = 0;
	g_autofree gunichar *a = g_utf8_to_ucs4_fast(typed, -1, &a_length);
	g_autofree gunichar *b = g_utf8_to_ucs4_fast(candidate, -1, &b_length);

	if (MAX(a_length, b_length) > DISTANCE_MAX_LETTERS || MIN(a_length, b_length) == 0)
		return 0;

	int edits = count_edits(a, a_length, b, b_length);
	double closeness = 1 - (double)edits / MIN(a_length, b_length);

	return edits > 0 && edits <= MAX_EDITS && closeness >= MIN_CLOSENESS ? closeness : 0;
}

/*
 * After the first letter, which must match, come three pieces with a letter between each two. An
 * edit spoils one piece at most, so two leave one whole.
 */
char *distance_pattern(const char *typed)
{
	glong length = g_utf8_strlen(typed, -1), usable = length - 1 - MAX_EDITS;
	GString *pattern = g_string_new(NULL);

	g_string_printf(pattern, "(?=.{%ld,%ld}$).+(", MAX(length - MAX_EDITS, 1),
			length + MAX_EDITS);
	for (glong i = 0; i <= MAX_EDITS && usable > MAX_EDITS; i++) {
		g_autofree char *piece =
			g_utf8_substring(typed, 1 + i + usable * i / (MAX_EDITS + 1),
					 1 + i + usable * (i + 1) / (MAX_EDITS + 1));

		g_string_append_printf(pattern, "%s%s", i > 0 ? "|" : "", piece);
	}
	g_string_append(pattern, ").*");
	return g_string_free(pattern, FALSE);
}
