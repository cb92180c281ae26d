#include "installation.h"

#include <stdbool.h>

static char *beside_program(const char *path)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(program ?: "/usr/bin/trimgate-indexer");

	return g_canonicalize_filename(path, folder);
}

char *installation_program(const char *name)
{
	g_autofree char *neighbour = beside_program(name);

	return g_find_program_in_path(neighbour) ?: g_find_program_in_path(name);
}

char *installation_data_path(const char *name)
{
	g_autofree char *path = g_build_filename("../share/trimgate", name, NULL);

	return beside_program(path);
}

char *installation_read(const char *name, GError **error)
{
	g_autofree char *path = installation_data_path(name);
	char *text = NULL;

	if (!g_file_get_contents(path, &text, NULL, error))
		g_prefix_error(error, "Trimgate is not fully installed: ");
	return text;
}

static bool list_below(const char *top, const char *folder, GPtrArray *files, GError **error)
{
	g_autofree char *full_folder = g_build_filename(top, folder, NULL);
	g_autoptr(GDir) listing = g_dir_open(full_folder, 0, error);

	for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *full_path = g_build_filename(top, path, NULL);

		if (!g_file_test(full_path, G_FILE_TEST_IS_DIR))
			g_ptr_array_add(files, g_steal_pointer(&path));
		else if (!list_below(top, path, files, error))
			return false;
	}
	return listing != NULL;
}

GPtrArray *installation_list(const char *name, GError **error)
{
	g_autofree char *top = installation_data_path(name);
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);

	return list_below(top, "", files, error) ? g_steal_pointer(&files) : NULL;
}
