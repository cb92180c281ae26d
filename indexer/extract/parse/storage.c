#include "storage.h"

#include <gsf/gsf.h>

storage *storage_open(struct span bytes)
{
	g_autoptr(GObject) input = G_OBJECT(gsf_input_memory_new(bytes.data, bytes.size, FALSE));

	return gsf_infile_msole_new(GSF_INPUT(input), NULL);
}

void storage_free(storage *folder)
{
	g_clear_object(&folder);
}

GStrv storage_list(storage *folder, const char *prefix)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (int i = 0, count = MIN(gsf_infile_num_children(folder), MAX_PARTS); i < count; i++) {
		const char *name = gsf_infile_name_by_index(folder, i);

		if (name != NULL && g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0)
			g_strv_builder_add(names, name);
	}
	return g_strv_builder_end(names);
}

/* Names ignore letter case (MS-CFB 2.6.4), though not in libgsf. */
static GObject *find(storage *folder, const char *name)
{
	g_auto(GStrv) names = storage_list(folder, name);

	for (char **found = names; *found != NULL; found++)
		if (strlen(*found) == strlen(name))
			return (GObject *)gsf_infile_child_by_name(folder, *found);
	return NULL;
}

bool storage_has(storage *folder, const char *name)
{
	g_autoptr(GObject) child = find(folder, name);

	return child != NULL;
}

storage *storage_child(storage *folder, const char *name)
{
	g_autoptr(GObject) child = find(folder, name);

	if (child == NULL || gsf_infile_num_children(GSF_INFILE(child)) < 0)
		return NULL;
	return (storage *)g_steal_pointer(&child);
}

GBytes *storage_load(storage *folder, const char *name)
{
	g_autoptr(GObject) stream = find(folder, name);
	size_t size = stream != NULL ? gsf_input_size(GSF_INPUT(stream)) : 0;
	g_autofree guint8 *bytes = g_try_malloc(size);

	if (bytes == NULL || gsf_input_read(GSF_INPUT(stream), size, bytes) == NULL)
		return NULL;
	return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

static const char *property(GsfDocMetaData *properties, const char *name)
{
	GsfDocProp *found = gsf_doc_meta_data_lookup(properties, name);
	const GValue *value = found != NULL ? gsf_doc_prop_get_val(found) : NULL;

	return value != NULL && G_VALUE_HOLDS_STRING(value) ? g_value_get_string(value) : NULL;
}

void storage_read_properties(storage *folder, struct parse *parse)
{
	g_autoptr(GObject) stream = find(folder, "\005SummaryInformation");

	if (stream == NULL)
		return;

	GsfDocMetaData *properties = gsf_doc_meta_data_new();
	/* Whatever was read before a fault is still good. */
	GError *fault = gsf_doc_meta_data_read_from_msole(properties, GSF_INPUT(stream));

	g_clear_error(&fault);
	parse_set_title(parse, property(properties, GSF_META_NAME_TITLE));
	parse_set_author(parse, property(properties, GSF_META_NAME_CREATOR));
	g_object_unref(properties);
}
