#pragma once

#include "xml.h"

/* A zip file. Everything unpacked counts against the parse's limits, and faults become its gaps. */
struct package;

/* NULL if it is damaged. The bytes must outlive the result. */
struct package *package_open(struct parse *parse, struct span bytes);
void package_free(struct package *package);
typedef struct package package;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(package, package_free)

size_t package_count(struct package *package);
const char *package_name(struct package *package, size_t index);
bool package_has(struct package *package, const char *name);

/* NULL if the entry is absent or unreadable. */
GBytes *package_load(struct package *package, const char *name);

/* An absent entry reads as empty. */
void package_read_xml(struct package *package, const char *name, const struct xml_handler *handler,
		      void *context);
void package_read_properties(struct package *package, const char *name);

/* The name of the entry that a URL in the entry base refers to. */
char *package_resolve(const char *base, const char *url);
