#pragma once

#include <glib.h>
#include <stdbool.h>

/* An XML element. It remembers which attributes were asked for, so that others can be refused. */
struct element {
	char *name;
	long line;
	GHashTable *attributes;
	GHashTable *asked;
	GPtrArray *children;
};

/* Returns the file's root. It may include other files with XInclude, but nothing from a network. */
struct element *element_load(const char *path, GError **error);
void element_free(struct element *element);
typedef struct element element;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(element, element_free)

bool element_is(const struct element *element, const char *name);

/* NULL if it is absent. */
const char *element_get(struct element *element, const char *attribute);

/* The same, and NULL if it is blank too. */
const char *element_text(struct element *element, const char *attribute);

/* Fails if it has an attribute that was not asked for and that harmless does not list. */
bool element_check_rest(struct element *element, const char *const *harmless, GError **error);

/* Adds where the element is to the error, which becomes TG_ERROR_CONFIG. Returns false. */
bool element_blame(const struct element *element, GError **error);
