#include "profile.h"

#include "query/loose_json.h"

#include <trimgate/error.h>

struct profile *profile_new(void)
{
	struct profile *profile = g_atomic_rc_box_new0(struct profile);

	profile->schema = schema_new();
	profile->handlers =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)handler_free);
	return profile;
}

static void profile_clear(void *data)
{
	struct profile *profile = data;

	schema_free(profile->schema);
	g_hash_table_unref(profile->handlers);
	json_decref(profile->components);
}

void profile_unref(struct profile *profile)
{
	g_atomic_rc_box_release_full(profile, profile_clear);
}

const struct handler *profile_handler(const struct profile *profile, const char *name,
				      GError **error)
{
	const struct handler *handler = g_hash_table_lookup(profile->handlers, name);

	if (handler == NULL)
		tg_fail(error, TG_ERROR_NOT_FOUND,
			"the handler /%s is not served: Solr lacks it, or [proxy] handlers does "
			"not list it",
			name);
	else if (handler->refusal != NULL)
		tg_fail(error, TG_ERROR_NOT_FOUND, "the handler /%s is not served: %s", name,
			handler->refusal);
	else
		return handler;
	return NULL;
}

json_t *profile_dictionary(const struct profile *profile, const char *kind, const char *name)
{
	const char *component_name;
	json_t *component;

	json_object_foreach (profile->components, component_name, component) {
		g_autoptr(json_t) list = loose_json_list(json_object_get(component, kind));

		for (size_t i = 0; i < json_array_size(list); i++) {
			json_t *dictionary = json_array_get(list, i);
			const char *given = json_string_value(json_object_get(dictionary, "name"));

			if (g_str_equal(given ?: "default", name))
				return dictionary;
		}
	}
	return NULL;
}
