#include "schema.h"

#include <trimgate/error.h>
#include <trimgate/token.h>

static const char *const token_fields[] = {
	TG_FIELD_FILE_TOKENS,	TG_FIELD_FILE_RULES,   TG_FIELD_SHARE_TOKEN, TG_FIELD_SHARE_RULE,
	"allow_token_document", "deny_token_document", "allow_token_share",  "deny_token_share",
	"allow_token_parent",	"deny_token_parent",
};

static bool check_token_field(struct tg_solr *solr, const char *collection, const char *name,
			      GError **error)
{
	g_autoptr(json_t) field = tg_solr_field(solr, name, error);

	if (field == NULL)
		return false;
	if (json_is_true(json_object_get(field, "indexed")) &&
	    json_is_true(json_object_get(field, "multiValued")) &&
	    !json_is_true(json_object_get(field, "tokenized")))
		return true;
	return tg_fail(
		error, TG_ERROR_FAILED,
		"collection %s has no indexed, multi-valued string field %s; add the dynamic "
		"fields allow_token_* and deny_token_* from schema/token-fields.json",
		collection, name);
}

bool schema_check(const struct tg_solr_settings *settings, GError **error)
{
	g_autoptr(tg_solr) solr = tg_solr_new(&settings->peer, settings->collection);

	for (size_t i = 0; i < G_N_ELEMENTS(token_fields); i++)
		if (!check_token_field(solr, settings->collection, token_fields[i], error))
			return false;
	return true;
}
