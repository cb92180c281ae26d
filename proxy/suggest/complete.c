#include "complete.h"

#include "answer/tree.h"
#include "query/loose_json.h"
#include "query/lucene.h"
#include "words.h"

#include <trimgate/error.h>

#include <string.h>

enum {
	DEFAULT_COUNT = 10,
	MAX_COUNT = 100,
	MAX_DICTIONARIES = 8,
	MAX_TYPED = 1024,
	/* Documents read for each whole value wanted, since some repeat or start otherwise. */
	DOCUMENTS_PER_VALUE = 10,
};

struct completion {
	struct exchange *exchange;
	exchange_fn next;
	const char *typed;
	GArray *words;
	unsigned count;
	GPtrArray *dictionaries; /* the names that the client gave */
	json_t *section;

	/* Of the dictionary whose turn it is. */
	size_t turn;
	json_t *configured;
	GPtrArray *fields;
};

static void completion_advance(struct completion *completion);

static void completion_end(struct completion *completion, const GError *error)
{
	if (error != NULL) {
		exchange_refuse(completion->exchange, error);
	} else {
		exchange_add(completion->exchange, "suggest", json_incref(completion->section));
		completion->next(completion->exchange);
	}
	g_clear_pointer(&completion->fields, g_ptr_array_unref);
	g_ptr_array_unref(completion->dictionaries);
	g_array_unref(completion->words);
	json_decref(completion->section);
	g_free(completion);
}

static void completion_record(struct completion *completion, json_t *taken, const GError *error)
{
	g_autoptr(json_t) suggestions = taken;

	if (error != NULL) {
		completion_end(completion, error);
		return;
	}
	json_object_set_new(
		completion->section, completion->dictionaries->pdata[completion->turn++],
		json_pack("{s{si sO}}", completion->typed, "numFound",
			  (int)json_array_size(suggestions), "suggestions", suggestions));
	completion_advance(completion);
}

static void add_suggestion(json_t *suggestions, const char *term, gint64 weight,
			   const char *payload)
{
	json_array_append_new(suggestions, json_pack("{ss so ss}", "term", term, "weight",
						     tree_long(weight), "payload", payload));
}

static void completion_ask(struct completion *completion, tg_form *question, fetch_fn done)
{
	const tg_form *params = completion->exchange->params;

	/* The client's filters, and what they may refer to. */
	for (size_t i = 0; i < params->len; i++) {
		const struct tg_param *param = tg_form_param(params, i);

		if (g_str_equal(param->name, "fq") ||
		    !policy_knows(completion->exchange->policy, param->name))
			tg_form_add(question, param->name, param->value);
	}
	exchange_ask(completion->exchange, exchange_searcher(completion->exchange), question, done,
		     completion);
}

static const struct word *last_word(const struct completion *completion)
{
	return &g_array_index(completion->words, struct word, completion->words->len - 1);
}

static void take_words(json_t *answer, const GError *error, void *data)
{
	struct completion *completion = data;
	g_autoptr(GArray) found = words_found(answer, completion->fields, 0);
	json_t *suggestions = json_array();

	words_rank(found, completion->count);
	for (size_t i = 0; i < found->len; i++) {
		const struct candidate *candidate = &g_array_index(found, struct candidate, i);
		g_autofree char *term = g_strdup_printf("%.*s%s", (int)last_word(completion)->start,
							completion->typed, candidate->text);

		add_suggestion(suggestions, term, candidate->documents, "");
	}
	completion_record(completion, suggestions, error);
}

/* Completes the last word, from the documents that hold the words before it. */
static void ask_words(struct completion *completion)
{
	g_autoptr(tg_form) question = words_question(completion->count);
	g_autoptr(GString) context = g_string_new("{!lucene q.op=OR cache=false}");

	for (size_t i = 0; i + 1 < completion->words->len; i++) {
		g_string_append(context, " +(");
		for (size_t j = 0; j < completion->fields->len; j++)
			g_string_append_printf(
				context, " %s:%s", (char *)completion->fields->pdata[j],
				g_array_index(completion->words, struct word, i).text);
		g_string_append_c(context, ')');
	}
	if (completion->words->len > 1)
		tg_form_add(question, "fq", context->str);
	words_ask(question, completion->fields, 0, last_word(completion), false);
	completion_ask(completion, question, take_words);
}

static const char *setting(const struct completion *completion, const char *key)
{
	return json_string_value(json_object_get(completion->configured, key));
}

static bool value_fits(const struct completion *completion, const char *value, json_t *suggestions)
{
	g_autofree char *folded = g_utf8_strdown(value, -1);
	g_autofree char *typed = g_utf8_strdown(completion->typed, -1);

	for (size_t i = 0; i < json_array_size(suggestions); i++)
		if (g_str_equal(value, json_string_value(json_object_get(
					       json_array_get(suggestions, i), "term"))))
			return false;
	if (strstr(setting(completion, "lookupImpl") ?: "", "Infix") != NULL)
		return strstr(folded, last_word(completion)->text) != NULL;
	return g_str_has_prefix(folded, typed);
}

static void add_values(const struct completion *completion, json_t *document, json_t *suggestions)
{
	g_autoptr(json_t) values =
		loose_json_list(json_object_get(document, setting(completion, "field")));
	json_t *weight = json_object_get(document, setting(completion, "weightField") ?: "");
	g_autofree char *payload = loose_json_scalar(
		json_object_get(document, setting(completion, "payloadField") ?: ""));

	for (size_t i = 0; i < json_array_size(values); i++) {
		const char *value = json_string_value(json_array_get(values, i));

		if (value != NULL && json_array_size(suggestions) < completion->count &&
		    value_fits(completion, value, suggestions))
			add_suggestion(suggestions, value, (gint64)json_number_value(weight),
				       payload ?: "");
	}
}

static void take_values(json_t *answer, const GError *error, void *data)
{
	json_t *documents = tg_json_at(answer, "response", "docs", NULL);
	json_t *suggestions = json_array();

	for (size_t i = 0; i < json_array_size(documents); i++)
		add_values(data, json_array_get(documents, i), suggestions);
	completion_record(data, suggestions, error);
}

/* Offers a stored field's whole values, as Solr's DocumentDictionaryFactory does. */
static void ask_values(struct completion *completion, const struct field *field)
{
	const char *name = setting(completion, "field"),
		   *weight = setting(completion, "weightField");
	g_autoptr(tg_form) question = exchange_question();
	g_autoptr(GString) query = g_string_new(NULL);
	g_autofree char *rows = g_strdup_printf("%u", completion->count * DOCUMENTS_PER_VALUE);
	g_autofree char *list =
		g_strjoin(",", name, weight ?: name, setting(completion, "payloadField"), NULL);
	g_autofree char *sort = g_strdup_printf("%s%s%s asc", weight ?: "", weight ? " desc," : "",
						completion->exchange->profile->schema->unique_key);

	for (size_t i = 0; field->traits & FIELD_WORDS && i < completion->words->len; i++)
		g_string_append_printf(query, " +%s:%s", name,
				       g_array_index(completion->words, struct word, i).text);
	if (query->len == 0) {
		g_string_printf(query, "%s:", name);
		lucene_escape(query, completion->typed);
	}
	g_string_append_c(query, '*');
	tg_form_remove(question, "rows");
	tg_form_add(question, "rows", rows);
	tg_form_add(question, "defType", "lucene");
	tg_form_add(question, "q", query->str);
	tg_form_add(question, "fl", list);
	tg_form_add(question, "sort", sort);
	completion_ask(completion, question, take_values);
}

static const struct field *field_of_values(const struct completion *completion)
{
	const struct field *field = schema_find(completion->exchange->profile->schema,
						setting(completion, "field") ?: "");

	if (field == NULL || !(field->traits & FIELD_STORED) || !(field->traits & FIELD_INDEXED) ||
	    strstr(setting(completion, "dictionaryImpl") ?: "", "Document") == NULL ||
	    strstr(setting(completion, "lookupImpl") ?: "", "FreeText") != NULL)
		return NULL;
	return field;
}

static void completion_advance(struct completion *completion)
{
	g_autoptr(GError) error = NULL;

	if (completion->turn == completion->dictionaries->len) {
		completion_end(completion, NULL);
		return;
	}

	const char *name = completion->dictionaries->pdata[completion->turn];

	completion->configured =
		profile_dictionary(completion->exchange->profile, "suggester", name);
	g_clear_pointer(&completion->fields, g_ptr_array_unref);
	if (completion->words->len == 0)
		completion_record(completion, json_array(), NULL);
	else if (field_of_values(completion) != NULL)
		ask_values(completion, field_of_values(completion));
	else if ((completion->fields =
			  words_fields(completion->exchange, name, completion->configured, &error)))
		ask_words(completion);
	else
		completion_end(completion, error);
}

static bool completion_check(const struct completion *completion, GError **error)
{
	if (tg_form_get(completion->exchange->params, "suggest.cfq") != NULL)
		return tg_fail(error, TG_ERROR_INVALID, "suggest.cfq is not supported; use fq");
	if (strlen(completion->typed) > MAX_TYPED ||
	    completion->dictionaries->len > MAX_DICTIONARIES)
		return tg_fail(error, TG_ERROR_TOO_LARGE,
			       "suggestions take up to %d bytes and %d dictionaries", MAX_TYPED,
			       MAX_DICTIONARIES);
	return true;
}

void complete_start(struct exchange *exchange, exchange_fn next)
{
	const tg_form *params = exchange->params;
	struct completion *completion = g_new0(struct completion, 1);
	g_autoptr(GError) error = NULL;

	completion->exchange = exchange;
	completion->next = next;
	completion->typed = tg_form_get(params, "suggest.q") ?: tg_form_get(params, "q") ?: "";
	completion->words = words_split(completion->typed);
	completion->count = exchange_number(exchange, "suggest.count", DEFAULT_COUNT, MAX_COUNT);
	completion->section = json_object();
	completion->dictionaries = g_ptr_array_new();
	for (size_t i = 0; i < params->len; i++)
		if (g_str_equal(tg_form_param(params, i)->name, "suggest.dictionary"))
			g_ptr_array_add(completion->dictionaries, tg_form_param(params, i)->value);
	if (completion->dictionaries->len == 0)
		g_ptr_array_add(completion->dictionaries, "default");
	if (completion_check(completion, &error))
		completion_advance(completion);
	else
		completion_end(completion, error);
}
