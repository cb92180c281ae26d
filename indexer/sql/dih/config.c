#include "config.h"

#include "entity.h"

#include <trimgate/error.h>

#include <string.h>

static bool refuse(const struct element *element, GError **error)
{
	tg_fail(error, TG_ERROR_CONFIG, "this element is not supported");
	return element_blame(element, error);
}

/* Its variables come from the settings alone: a request must not steer where a password goes. */
static bool read_expanded(struct element *element, const char *attribute,
			  const struct dih_options *options, tg_secret **text_out, GError **error)
{
	const char *text = element_get(element, attribute);
	struct scope scope = { SPACE_REQUEST, options->parameters };

	if (text == NULL)
		return true;

	g_autoptr(template) template = template_parse(text, NULL);
	g_autoptr(json_t) value = template ? template_expand(template, &scope, NULL) : NULL;

	*text_out = value_text(value);
	if (*text_out != NULL && (**text_out != '\0' || *text == '\0'))
		return true;
	return tg_fail(error, TG_ERROR_CONFIG,
		       "a variable in its %s has no value; give it one in %s", attribute,
		       g_str_equal(attribute, "password") ? "password_file" : "dih_parameters");
}

static struct address *read_address(struct element *element, const char *folder,
				    const struct dih_options *options, GError **error)
{
	/* The URL picks the driver, rows always stream, and nothing is written. */
	static const char *const harmless[] = {
		"driver",
		"batchSize",
		"readOnly",
		"autoCommit",
		"transactionIsolation",
		"holdability",
		"convertType",
		"encoding",
		"password",
		"responseBuffering",
		"selectMethod",
		"netTimeoutForStreamingResults",
		"zeroDateTimeBehavior",
		NULL,
	};
	g_autoptr(tg_secret) url = NULL;
	g_autoptr(tg_secret) user = NULL;
	g_autoptr(tg_secret) password = g_strdup(options->password);

	if (!read_expanded(element, "url", options, &url, error) ||
	    !read_expanded(element, "user", options, &user, error) ||
	    (password == NULL && !read_expanded(element, "password", options, &password, error)) ||
	    !element_check_rest(element, harmless, error))
		return NULL;
	if (url == NULL) {
		tg_fail(error, TG_ERROR_CONFIG, "it needs a url");
		return NULL;
	}
	return address_from_jdbc(
		&(struct jdbc_source){ url, user, password, options->odbc_driver, folder }, error);
}

static bool config_add_source(struct dih_config *config, struct element *element,
			      const char *folder, const struct dih_options *options, GError **error)
{
	const char *type = element_text(element, "type") ?: "JdbcDataSource";
	const char *name = element_text(element, "name") ?: "";
	struct address *address = NULL;

	if (g_hash_table_contains(config->addresses, name))
		return tg_fail(error, TG_ERROR_CONFIG, "an earlier one has the same name");
	if (g_str_has_suffix(type, "JdbcDataSource")) {
		if ((address = read_address(element, folder, options, error)) == NULL)
			return false;
	} else if (!g_str_has_suffix(type, "FieldStreamDataSource")) {
		return tg_fail(error, TG_ERROR_CONFIG,
			       "type=\"%s\" is not supported; only JdbcDataSource, "
			       "FieldStreamDataSource",
			       type);
	}
	if (address != NULL && (config->usual == NULL || name[0] == '\0'))
		config->usual = address;
	g_hash_table_insert(config->addresses, g_strdup(name), address);
	return true;
}

static bool config_add_document(struct dih_config *config, struct element *document, GError **error)
{
	const struct scope request = { SPACE_REQUEST };
	const struct scope import = { SPACE_IMPORT, NULL, &request };

	if (!element_check_rest(document, (const char *[]){ "name", NULL }, error))
		return element_blame(document, error);
	for (size_t i = 0; i < document->children->len; i++) {
		struct element *element = document->children->pdata[i];

		if (!element_is(element, "entity"))
			return refuse(element, error);

		struct entity *root = entity_read(element, config, NULL, &import, error);

		if (root == NULL)
			return false;
		g_ptr_array_add(config->roots, root);
	}
	return true;
}

static bool config_read(struct dih_config *config, struct element *top, const char *folder,
			const struct dih_options *options, GError **error)
{
	for (size_t i = 0; i < top->children->len; i++) {
		struct element *element = top->children->pdata[i];

		if (element_is(element, "document"))
			continue;
		if (!element_is(element, "dataSource"))
			return refuse(element, error);
		if (!config_add_source(config, element, folder, options, error))
			return element_blame(element, error);
	}
	for (size_t i = 0; i < top->children->len; i++)
		if (element_is(top->children->pdata[i], "document") &&
		    !config_add_document(config, top->children->pdata[i], error))
			return false;
	return config->roots->len > 0 ||
	       tg_fail(error, TG_ERROR_CONFIG, "it has no <document> with an <entity>");
}

struct dih_config *dih_config_load(const char *path, const struct dih_options *options,
				   GError **error)
{
	g_autoptr(dih_config) config = g_new0(struct dih_config, 1);
	g_autoptr(element) top = element_load(path, error);
	g_autofree char *folder = g_path_get_dirname(path);

	config->addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)address_free);
	config->roots = g_ptr_array_new_with_free_func((GDestroyNotify)entity_free);
	if (top != NULL && config_read(config, top, folder, options, error))
		return g_steal_pointer(&config);
	g_prefix_error(error, "%s: ", path);
	return NULL;
}

void dih_config_free(struct dih_config *config)
{
	if (config == NULL)
		return;
	g_ptr_array_unref(config->roots);
	g_hash_table_unref(config->addresses);
	g_free(config);
}
