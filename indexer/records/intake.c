#include "intake.h"

#include <trimgate/error.h>

#include <string.h>

enum {
	DIGEST_LENGTH = 32
};

bool intake_begin(struct intake *intake, struct pass *pass, const struct records_settings *settings,
		  GError **error)
{
	*intake = (struct intake){
		.stream = stream_begin(pass),
		.readers = readers_new(settings),
		.fields = fields_read(&pass->settings->solr, error),
	};
	return intake->fields != NULL;
}

void intake_end(struct intake *intake)
{
	g_clear_pointer(&intake->readers, readers_free);
	g_clear_pointer(&intake->fields, fields_free);
}

bool intake_check_id(const char *id, GError **error)
{
	if (id == NULL || id[0] == '\0')
		return tg_fail(error, TG_ERROR_INVALID, "it has no id");
	return strlen(id) <= INTAKE_MAX_ID_SIZE ||
	       tg_fail(error, TG_ERROR_INVALID, "its id is longer than %d bytes",
		       INTAKE_MAX_ID_SIZE);
}

/* Solr reads an object as an update command, or as a child document with tokens of its own. */
static bool is_flat(const json_t *value)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		if (json_is_object(json_array_get(value, i)) ||
		    json_is_array(json_array_get(value, i)))
			return false;
	return !json_is_object(value);
}

static bool check_fields(json_t *fields, GError **error)
{
	const char *name;
	json_t *value;

	json_object_foreach (fields, name, value) {
		if (field_is_reserved(name))
			return tg_fail(error, TG_ERROR_INVALID, "a record cannot set the field %s",
				       name);
		if (!is_flat(value))
			return tg_fail(error, TG_ERROR_INVALID,
				       "the field %s holds more than a value or a list of values",
				       name);
	}
	return true;
}

static int digest_add(const char *bytes, size_t length, void *checksum)
{
	g_checksum_update(checksum, (const guchar *)bytes, (gssize)length);
	return 0;
}

/* A digest of the content, and then its origin. */
static char *stamp_of(const struct submission *submission)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

	json_dump_callback(submission->fields, digest_add, checksum, JSON_COMPACT);
	if (submission->problem != NULL)
		digest_add(submission->problem, strlen(submission->problem), checksum);
	return g_strdup_printf("%.*s%s", DIGEST_LENGTH, g_checksum_get_string(checksum),
			       submission->origin ?: "");
}

static bool intake_store(struct intake *intake, const struct submission *submission,
			 const struct tokens *tokens, GError **error)
{
	struct ledger *ledger = intake->stream.pass->ledger;
	g_auto(record) record = { 0 };

	if (!stream_next(&intake->stream, submission->id, &record, error))
		return false;
	if (fields_keep_record_ids(intake->fields))
		json_object_set_new(submission->fields, FIELD_RECORD_ID,
				    json_string(submission->id));

	g_autofree char *stamp = stamp_of(submission);
	struct content content = { submission->fields, stamp, .problem = submission->problem };

	/* An update of the tokens alone would lose the fields that a schema does not store. */
	if (ledger_is_current(ledger, &record, stamp) &&
	    g_strcmp0(record.tokens, tokens->fingerprint) == 0)
		ledger_keep(ledger, submission->id, &record, tokens);
	else
		ledger_put(ledger, submission->id, &record, tokens, &content);
	return true;
}

bool intake_put(struct intake *intake, const struct submission *submission, GError **error)
{
	g_autoptr(GError) fault = NULL;

	if (!check_fields(submission->fields, &fault))
		return intake_reject(intake, submission->id, fault->message, error);

	g_autoptr(tokens) tokens =
		readers_tokens(intake->readers, submission->allow, submission->deny, &fault);

	if (tokens != NULL)
		return intake_store(intake, submission, tokens, error);
	if (tg_error_is(fault, TG_ERROR_TOO_LARGE))
		return intake_reject(intake, submission->id, fault->message, error);
	g_propagate_error(error, g_steal_pointer(&fault));
	return false;
}

bool intake_reject(struct intake *intake, const char *id, const char *reason, GError **error)
{
	g_auto(record) record = { 0 };

	if (!stream_next(&intake->stream, id, &record, error))
		return false;
	ledger_hide(intake->stream.pass->ledger, id, &record, CONDITION_FAILED, reason);
	return true;
}

bool intake_is_from(const struct intake *intake, const char *id, const char *origin)
{
	g_auto(record) record = items_find(intake->stream.pass->state, id);

	return record.stamp != NULL && strlen(record.stamp) >= DIGEST_LENGTH &&
	       g_str_equal(record.stamp + DIGEST_LENGTH, origin);
}

char *intake_path_of_key(const struct source_settings *source, const char *key)
{
	return g_strconcat(source->name, "/", key, NULL);
}

char *intake_key_of_path(const struct source_settings *source, const char *path)
{
	g_autofree char *prefix = intake_path_of_key(source, "");

	return g_str_has_prefix(path, prefix) ? g_strdup(path + strlen(prefix)) : NULL;
}
