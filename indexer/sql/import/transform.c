#include "transform.h"

#include "html.h"
#include "sql/dih/dates.h"
#include "sql/dih/mapping.h"

#include <trimgate/error.h>

/* Appends what one text of a column becomes. It may set other columns of the row. */
typedef void (*text_transformer)(const struct mapping *mapping, const char *text, json_t *row,
				 json_t *results);

static void append_text(json_t *results, char *text)
{
	json_array_append_new(results, json_string(text));
	g_free(text);
}

static void split_text(const struct mapping *mapping, const char *text, json_t *row G_GNUC_UNUSED,
		       json_t *results)
{
	g_auto(GStrv) pieces = g_regex_split(mapping->split, text, 0);
	/* GLib also lists what each group of the separator matched. */
	size_t step = 1 + g_regex_get_capture_count(mapping->split);

	for (size_t i = 0, count = g_strv_length(pieces); i < count; i += step)
		if (pieces[i][0] != '\0')
			json_array_append_new(results, json_string(pieces[i]));
}

static void replace_in_text(const struct mapping *mapping, const char *text,
			    json_t *row G_GNUC_UNUSED, json_t *results)
{
	append_text(results,
		    g_regex_replace(mapping->regex, text, -1, 0, mapping->replacement, 0, NULL));
}

static void pick_groups(const struct mapping *mapping, const char *text, json_t *row,
			json_t *results)
{
	int groups = g_regex_get_capture_count(mapping->regex);
	int named = mapping->group_names != NULL ? (int)g_strv_length(mapping->group_names) : 0;
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(mapping->regex, text, 0, &match))
		return;
	for (int i = 0; i < groups; i++) {
		g_autofree char *group = g_match_info_fetch(match, i + 1);

		if (i < named && mapping->group_names[i][0] != '\0')
			row_set(row, mapping->group_names[i], json_string(group) ?: json_null());
		if (named == 0 || groups == 1)
			append_text(results, g_steal_pointer(&group));
	}
}

static void parse_date(const struct mapping *mapping, const char *text, json_t *row G_GNUC_UNUSED,
		       json_t *results)
{
	g_autoptr(GTimeZone) zone = g_time_zone_new_local();
	g_autoptr(GDateTime) date = date_pattern_parse(mapping->date_pattern, text, zone);

	append_text(results, date != NULL ? date_for_solr(date) : g_strdup(text));
}

static void strip_html(const struct mapping *mapping G_GNUC_UNUSED, const char *text,
		       json_t *row G_GNUC_UNUSED, json_t *results)
{
	append_text(results, html_to_text(text));
}

static text_transformer text_transformer_of(enum transformer transformer,
					    const struct mapping *mapping)
{
	if (transformer == TRANSFORMER_REGEX && mapping->split != NULL)
		return split_text;
	if (transformer == TRANSFORMER_REGEX && mapping->regex != NULL)
		return mapping->replacement != NULL ? replace_in_text : pick_groups;
	if (transformer == TRANSFORMER_DATE_FORMAT && mapping->date_pattern != NULL)
		return parse_date;
	return transformer == TRANSFORMER_HTML_STRIP && mapping->strips_html ? strip_html : NULL;
}

static void row_declare(json_t *row, const char *column)
{
	if (row_get(row, column) == NULL)
		row_set(row, column, json_null());
}

static void apply_to_texts(text_transformer transformer, const struct mapping *mapping, json_t *row)
{
	/* HTML is stripped from the column itself, after any other transformer has filled it. */
	g_autoptr(json_t) value = json_incref(
		row_get(row, transformer == strip_html ? mapping->column : mapping->source));
	g_autoptr(json_t) results = json_array();

	if (value == NULL)
		return;
	row_declare(row, mapping->column);
	for (char **name = mapping->group_names; name != NULL && *name != NULL; name++)
		row_declare(row, *name);
	for (size_t i = 0; i < value_count(value); i++) {
		g_autofree char *text = value_text(value_at(value, i));

		transformer(mapping, text, row, results);
	}
	if (json_array_size(results) == 1)
		row_set(row, mapping->column, json_incref(json_array_get(results, 0)));
	else if (json_array_size(results) > 1 || transformer == split_text)
		row_set(row, mapping->column, json_incref(results));
}

/* If a variable has no value, the column stays as it is. */
static void apply_template(const struct mapping *mapping, json_t *row, const struct scope *scope)
{
	g_autoptr(json_t) value = template_expand(mapping->template, scope, NULL);

	if (value_count(value) > 0)
		row_set(row, mapping->column, g_steal_pointer(&value));
	else if (value != NULL)
		row_declare(row, mapping->column);
}

static void apply(enum transformer transformer, const struct mapping *mapping, json_t *row,
		  const struct scope *scope)
{
	text_transformer of_text = text_transformer_of(transformer, mapping);

	if (of_text != NULL)
		apply_to_texts(of_text, mapping, row);
	else if (transformer == TRANSFORMER_TEMPLATE && mapping->template != NULL)
		apply_template(mapping, row, scope);
}

bool transform_row(const struct entity *entity, json_t *row, const struct scope *scope,
		   GError **error)
{
	for (size_t i = 0; i < entity->transformers->len; i++)
		for (size_t j = 0; j < entity->mappings->len; j++)
			apply(g_array_index(entity->transformers, enum transformer, i),
			      entity->mappings->pdata[j], row, scope);
	for (size_t i = 0; i < entity->mappings->len; i++) {
		const struct mapping *mapping = entity->mappings->pdata[i];

		if (name_is_of_readers(mapping->name) && row_get(row, mapping->column) == NULL)
			return tg_fail(
				error, TG_ERROR_CONFIG,
				"neither its query nor a transformer gives the column %s, for %s",
				mapping->column, mapping->name);
	}
	return true;
}
