#include "stages.h"

#include "answer/tree.h"
#include "policy/values.h"
#include "relay.h"
#include "seeds.h"
#include "suggest/complete.h"
#include "suggest/spell.h"

static bool is_on(const struct exchange *exchange, const char *name)
{
	return value_is_on(tg_form_get(exchange->params, name));
}

static void switch_on(struct exchange *exchange, const char *name)
{
	if (tg_form_get(exchange->params, name) == NULL)
		tg_form_add(exchange->params, name, "true");
}

/* Like Solr, it passes over a qt that leads nowhere. */
static const struct handler *handler_of_qt(const struct exchange *exchange)
{
	const char *name = tg_form_get(exchange->params, "qt");

	return name ? profile_handler(exchange->profile, name + (name[0] == '/'), NULL) : NULL;
}

bool stages_prepare(struct exchange *exchange, const char *path, GError **error)
{
	bool suggests = g_str_equal(path, "suggest"), spells = g_str_equal(path, "spell");

	/* The proxy does the work of these two, so Solr need not have them. */
	if ((suggests || spells) && !g_hash_table_contains(exchange->profile->handlers, path))
		path = "select";
	else if (g_str_equal(path, "select"))
		exchange->handler = handler_of_qt(exchange);
	exchange->handler = exchange->handler ?: profile_handler(exchange->profile, path, error);
	if (exchange->handler == NULL || !policy_prepare(exchange->handler, exchange->params, error))
		return false;
	exchange->only_suggests = suggests || g_str_equal(exchange->handler->name, "suggest");
	if (spells)
		switch_on(exchange, "spellcheck");
	return !(exchange->only_suggests || is_on(exchange, "suggest") || is_on(exchange, "spellcheck")) ||
	       tree_format_for(exchange->params) != NULL ||
	       g_strcmp0(tg_form_get(exchange->params, "wt"), "csv") == 0 ||
	       tg_fail(error, TG_ERROR_INVALID, "suggestions need wt=json, xml or javabin");
}

static void stage_spell(struct exchange *exchange)
{
	if (exchange->handler->kind == HANDLER_SEARCH && is_on(exchange, "spellcheck"))
		spell_start(exchange, relay_start);
	else
		relay_start(exchange);
}

static void stage_suggest(struct exchange *exchange)
{
	if (exchange->only_suggests)
		complete_start(exchange, exchange_reply);
	else if (exchange->handler->kind == HANDLER_SEARCH && is_on(exchange, "suggest"))
		complete_start(exchange, stage_spell);
	else
		stage_spell(exchange);
}

void stages_run(struct exchange *exchange)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func(g_free);

	exchange->form =
		exchange_make_form(exchange, exchange->handler, exchange->params, seeds, &error);
	if (exchange->form == NULL)
		exchange_refuse(exchange, error);
	else if (seeds->len > 0)
		seeds_check(exchange, seeds, stage_suggest);
	else
		stage_suggest(exchange);
}
