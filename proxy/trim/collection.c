#include "collection.h"

#include <trimgate/cache.h>
#include <trimgate/error.h>
#include <trimgate/monitor.h>

#define POLL_INTERVAL (400 * G_TIME_SPAN_MILLISECOND)
/* Forgets tokens that no document has any more. */
#define RELOAD_INTERVAL (10 * G_TIME_SPAN_MINUTE)
/* A stale dictionary only hides new files, so a short failure is ridden out. */
#define FAILURE_GRACE (10 * G_TIME_SPAN_SECOND)
/*
 * Shards commit at slightly different moments, so a document can appear after a newer one. A
 * _version_ is a time in milliseconds, shifted by 20 bits.
 */
#define VERSION_OVERLAP (G_GINT64_CONSTANT(30000) << 20)

enum {
	FILTER_CACHE_BYTES = 16 << 20
};

/* Changes with every commit that adds or replaces a document. */
struct mark {
	int64_t documents;
	int64_t newest_version;
};

struct collection {
	char *name;
	struct tg_monitor *monitor;
	struct tg_cache *filters;

	/* The monitor's thread alone uses these. */
	struct tg_solr *solr;
	struct mark mark;
	int64_t loaded;

	GRWLock lock;
	struct filter_source source;
	uint64_t generation;
};

static bool read_mark(struct tg_solr *solr, struct mark *mark_out, GError **error)
{
	g_autoptr(json_t) answer = tg_solr_select(solr, error, "q", "*:*", "rows", "1", "sort",
						  "_version_ desc", "fl", "_version_", NULL);
	json_t *newest = json_array_get(tg_json_at(answer, "response", "docs", NULL), 0);

	mark_out->documents = json_integer_value(tg_json_at(answer, "response", "numFound", NULL));
	mark_out->newest_version = json_integer_value(json_object_get(newest, "_version_"));
	return answer != NULL;
}

static bool collection_read_schema(struct collection *collection, bool *compiled_out,
				   GError **error)
{
	g_autoptr(json_t) classic = tg_solr_field(collection->solr, "deny_token_document", error);
	g_autoptr(json_t) compiled =
		classic ? tg_solr_field(collection->solr, TG_FIELD_FILE_TOKENS, error) : NULL;

	if (compiled == NULL)
		return false;
	if (json_is_null(classic))
		return tg_fail(error, TG_ERROR_FAILED,
			       "collection %s has no token fields; add the dynamic fields "
			       "allow_token_* and deny_token_* from schema/token-fields.json",
			       collection->name);
	*compiled_out = !json_is_null(compiled);
	return true;
}

static bool add_pieces(struct dictionary *rules, json_t *answer, const char *field, GError **error)
{
	json_t *terms = tg_json_at(answer, "facet_counts", "facet_fields", field, NULL);

	if (!json_is_array(terms))
		return tg_fail(error, TG_ERROR_UNAVAILABLE, "Solr did not list %s", field);
	for (size_t i = 0; i < json_array_size(terms); i += 2) {
		if (!dictionary_add(rules, json_string_value(json_array_get(terms, i)) ?: "",
				    error)) {
			g_prefix_error(error, "reading the field %s: ", field);
			return false;
		}
	}
	return true;
}

static size_t source_state(const struct filter_source *source)
{
	return (dictionary_size(source->file_rules) + dictionary_size(source->share_rules)) * 2 +
	       source->has_classic_documents;
}

static json_t *read_rules(struct tg_solr *solr, int64_t since, GError **error)
{
	g_autofree char *query = g_strdup_printf("_version_:[%" G_GINT64_FORMAT " TO *]", since);

	return tg_solr_select(solr, error, "q", since > 0 ? query : "*:*", "rows", "0", "facet",
			      "true", "facet.limit", "-1", "facet.mincount", "1", "facet.sort",
			      "index", "facet.field", TG_FIELD_FILE_RULES, "facet.field",
			      TG_FIELD_SHARE_RULE, "facet.query",
			      "{!key=classic}*:* -" TG_FIELD_SHARE_TOKEN ":[* TO *]", NULL);
}

static bool source_add(struct filter_source *source, json_t *answer, GError **error)
{
	json_t *classic = tg_json_at(answer, "facet_counts", "facet_queries", "classic", NULL);

	source->has_classic_documents |= json_integer_value(classic) > 0;
	return add_pieces(source->file_rules, answer, TG_FIELD_FILE_RULES, error) &&
	       add_pieces(source->share_rules, answer, TG_FIELD_SHARE_RULE, error);
}

static void source_clear(struct filter_source *source)
{
	dictionary_free(source->file_rules);
	dictionary_free(source->share_rules);
}

static bool collection_load(struct collection *collection, GError **error)
{
	struct filter_source source = { dictionary_new(), dictionary_new() };
	bool loaded = collection_read_schema(collection, &source.has_compiled_fields, error);

	if (loaded && source.has_compiled_fields) {
		g_autoptr(json_t) answer = read_rules(collection->solr, 0, error);

		loaded = answer != NULL && source_add(&source, answer, error);
	}
	if (loaded) {
		struct filter_source old = collection->source;

		g_rw_lock_writer_lock(&collection->lock);
		collection->source = source;
		collection->generation++;
		g_rw_lock_writer_unlock(&collection->lock);
		collection->loaded = g_get_monotonic_time();
		source = old;
	}
	source_clear(&source);
	return loaded;
}

static bool collection_catch_up(struct collection *collection, GError **error)
{
	g_autoptr(json_t) answer = read_rules(
		collection->solr, collection->mark.newest_version - VERSION_OVERLAP, error);

	if (answer == NULL)
		return false;

	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) locker =
		g_rw_lock_writer_locker_new(&collection->lock);
	size_t before = source_state(&collection->source);
	bool added = source_add(&collection->source, answer, error);

	collection->generation += source_state(&collection->source) != before;
	return added;
}

static bool collection_refresh(void *data, GError **error)
{
	struct collection *collection = data;
	struct mark mark;

	if (!read_mark(collection->solr, &mark, error))
		return false;

	bool changed = mark.documents != collection->mark.documents ||
		       mark.newest_version != collection->mark.newest_version;
	bool only_grew = collection->source.has_compiled_fields &&
			 mark.newest_version > collection->mark.newest_version;
	bool due = collection->loaded == 0 ||
		   g_get_monotonic_time() - collection->loaded > RELOAD_INTERVAL;

	if (due || (changed && !only_grew) ? !collection_load(collection, error)
					   : changed && !collection_catch_up(collection, error))
		return false;
	collection->mark = mark;
	return true;
}

struct collection *collection_open(const struct tg_peer *solr, const char *name, GError **error)
{
	struct collection *collection = g_new0(struct collection, 1);

	collection->name = g_strdup(name);
	collection->solr = tg_solr_new(solr, name);
	collection->filters = tg_cache_new(FILTER_CACHE_BYTES, (GDestroyNotify)filter_unref);
	g_rw_lock_init(&collection->lock);
	collection->monitor = tg_monitor_start("reading tokens from Solr", POLL_INTERVAL,
					       collection_refresh, collection, error);
	if (collection->monitor == NULL)
		g_clear_pointer(&collection, collection_close);
	return collection;
}

void collection_close(struct collection *collection)
{
	if (collection == NULL)
		return;
	tg_monitor_stop(collection->monitor);
	source_clear(&collection->source);
	g_rw_lock_clear(&collection->lock);
	tg_cache_free(collection->filters);
	tg_solr_free(collection->solr);
	g_free(collection->name);
	g_free(collection);
}

bool collection_is_available(struct collection *collection)
{
	return tg_monitor_check(collection->monitor, 0, NULL);
}

struct filter *collection_filter(struct collection *collection, const struct user *user,
				 GError **error)
{
	if (!tg_monitor_check(collection->monitor, FAILURE_GRACE, error))
		return NULL;

	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =
		g_rw_lock_reader_locker_new(&collection->lock);
	g_autofree char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %s", collection->generation,
					       user->fingerprint);
	struct filter *filter = tg_cache_get(collection->filters, key);

	if (filter == NULL) {
		filter = filter_new(&collection->source, user->holdings);
		tg_cache_put(collection->filters, key, filter, filter->encoded->allocated_len);
	}
	return filter;
}
