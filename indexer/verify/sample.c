#include "sample.h"

static bool draw_from(struct tg_solr *solr, const char *query, size_t size, json_t *sample,
		      GError **error)
{
	g_autofree char *rows = g_strdup_printf("%zu", size - json_array_size(sample));
	g_autoptr(json_t) answer = tg_solr_select(solr, error, "q", query, "sort", "id asc", "rows",
						  rows, "fl", "id,path", NULL);

	json_array_extend(sample, tg_json_at(answer, "response", "docs", NULL));
	return answer != NULL;
}

/* Ids end in a hash, so any run of them is a fair sample, and needs no deep paging. */
json_t *sample_draw(struct tg_solr *solr, const char *source, int size, GError **error)
{
	guint32 start = g_random_int();
	g_autofree char *after =
		g_strdup_printf("+source:\"%s\" +id:[\"%s:%08x\" TO *]", source, source, start);
	g_autofree char *before =
		g_strdup_printf("+source:\"%s\" +id:[* TO \"%s:%08x\"}", source, source, start);
	g_autoptr(json_t) sample = json_array();

	if (!draw_from(solr, after, size, sample, error) ||
	    !draw_from(solr, before, size, sample, error))
		return NULL;
	return g_steal_pointer(&sample);
}
