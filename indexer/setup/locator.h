#pragma once

#include <glib.h>
#include <stdbool.h>

/* A domain, as DNS and its controllers describe it. */
typedef struct located_domain {
	char *netbios_name;
	char **urls; /* of a few controllers, in this host's site if it has any */
} located_domain;

void located_domain_clear(struct located_domain *domain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(located_domain, located_domain_clear)

bool locator_find(const char *dns_name, struct located_domain *domain_out, GError **error);
