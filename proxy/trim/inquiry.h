#pragma once

#include <trimgate/solr.h>

/*
 * What the proxy asks Solr in order to follow a collection's tokens. It decides nothing.
 * A shard is the address of the replica that speaks for it, or "" on a standalone server.
 */

/* What one shard holds, with its documents counted in two spans of _version_. */
struct survey {
	int64_t newest; /* 0 without documents */
	int64_t older, recent;
	bool has_classic_documents;
};

/* Returns the shards behind the collection or alias. */
GStrv inquiry_shards(struct tg_solr *solr, GError **error);

/* Fails if the collection has no token fields at all. */
bool inquiry_schema(struct tg_solr *solr, const char *name, bool *has_compiled_fields_out,
		    GError **error);

/* Documents are recent from the version boundary on. */
bool inquiry_survey(struct tg_solr *solr, const char *shard, int64_t boundary,
		    struct survey *survey_out, GError **error);

/* Both return up to limit terms of a field in index order, each followed by a count. */
json_t *inquiry_terms_since(struct tg_solr *solr, const char *shard, const char *field,
			    int64_t version, size_t limit, GError **error);
json_t *inquiry_terms_after(struct tg_solr *solr, const char *field, const char *after,
			    size_t limit, GError **error);
