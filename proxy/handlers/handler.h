#pragma once

#include <trimgate/form.h>
#include <trimgate/json.h>

enum handler_kind {
	HANDLER_SEARCH,
	HANDLER_GET,
	HANDLER_EXPORT,
	HANDLER_SIMILAR,
};

/* One of Solr's request handlers, with what initParams and parameter sets add to it. */
struct handler {
	char *name; /* without the leading slash */
	enum handler_kind kind;
	tg_form *defaults, *appends, *invariants;
	char *refusal; /* why it is not served, or NULL */
};

/*
 * config is the Config API's "config" object, and param_sets its parameter sets by name. Returns
 * NULL if Solr has no such handler.
 */
struct handler *handler_read(json_t *config, json_t *param_sets, const char *name);
void handler_free(struct handler *handler);

/* Adds the defaults whose names params lacks. */
void handler_add_defaults(const struct handler *handler, tg_form *params);
