#pragma once

#include <trimgate/solr.h>

/* Calls Solr's own admin API, such as "cores?action=STATUS". A body makes it a POST. */
json_t *node_call(const struct tg_peer *solr, const char *path, GBytes *body, GError **error);

/* What a Solr server says of itself. The strings borrow from the answer. */
typedef struct node_facts {
	json_t *answer;
	const char *version;
	const char *home; /* its folder of cores, on its own host */
	bool is_cloud;
} node_facts;

void node_facts_clear(struct node_facts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(node_facts, node_facts_clear)

bool node_describe(const struct tg_peer *solr, struct node_facts *facts_out, GError **error);

/* Whether every address of this URL's host is a loopback address. */
bool node_is_on_loopback(const char *url);
