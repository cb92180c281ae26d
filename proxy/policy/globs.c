#include "globs.h"

#include <string.h>

#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z "_"

enum {
	/* Solr has no negative glob, and each letter more takes sixty positive ones. */
	SPELLED_OUT = 3
};

static void append_if_within(GString *out, const char *glob, const char *name)
{
	if (g_pattern_match_simple(glob, name))
		g_string_append_printf(out, "%s,", name);
}

/* Appends a glob for each way in which a name can part from the tokens' after this start. */
static void append_other_starts(const struct schema *schema, const char *glob, const char *start,
				GString *out)
{
	for (const char *next = *start ? LETTERS G_CSET_DIGITS : LETTERS; *next != '\0'; next++) {
		g_autofree char *longer = g_strdup_printf("%s%c", start, *next);
		g_autofree char *narrower = g_strconcat(longer, "*", NULL);

		if (!schema_glob_matches_tokens(schema, narrower))
			append_if_within(out, glob, narrower);
		else if (strlen(longer) < SPELLED_OUT)
			append_other_starts(schema, glob, longer, out);
	}
}

void glob_expand(const struct schema *schema, const char *glob, enum field_trait trait,
		 bool any_name, GString *out)
{
	for (size_t i = 0; i < schema->fields->len; i++) {
		const struct field *field = &g_array_index(schema->fields, struct field, i);

		if (!(field->traits & trait))
			continue;
		if (schema_glob_matches_tokens(schema, field->name))
			any_name = true;
		else
			append_if_within(out, glob, field->name);
	}
	if (any_name)
		append_other_starts(schema, glob, "", out);
}
