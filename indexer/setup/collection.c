#include "collection.h"

#include "installation.h"
#include "node.h"

#include <trimgate/error.h>
#include <trimgate/form.h>

#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONFIGSET "schema/configset/conf"

typedef bool (*file_fn)(const char *path, const char *text, const void *data, GError **error);

static bool each_configset_file(file_fn take, const void *data, GError **error)
{
	g_autoptr(GPtrArray) files = installation_list(CONFIGSET, error);

	for (size_t i = 0; files != NULL && i < files->len; i++) {
		g_autofree char *name = g_build_filename(CONFIGSET, files->pdata[i], NULL);
		g_autofree char *text = installation_read(name, error);

		if (text == NULL || !take(files->pdata[i], text, data, error))
			return false;
	}
	return files != NULL;
}

static bool ask(const struct tg_solr_settings *solr, const char *path, GBytes *body, GError **error)
{
	g_autoptr(json_t) answer = node_call(&solr->peer, path, body, error);

	return answer != NULL;
}

/* Each collection gets a configset of its own, since the Schema API changes it in place. */
static char *configset_name(const struct tg_solr_settings *solr)
{
	return g_strconcat("trimgate-", solr->collection, NULL);
}

static bool upload_file(const char *path, const char *text, const void *solr, GError **error)
{
	g_autofree char *configset = configset_name(solr);
	g_autoptr(GString) call = g_string_new("configs?action=UPLOAD&overwrite=true");
	g_autoptr(GBytes) body = g_bytes_new_static(text, strlen(text));

	tg_form_append(call, "name", configset);
	tg_form_append(call, "filePath", path);
	return ask(solr, call->str, body, error);
}

static bool create_in_cloud(const struct tg_solr_settings *solr,
			    const struct setup_options *options, GError **error)
{
	g_autofree char *configset = configset_name(solr);
	g_autofree char *call = g_strdup_printf(
		"collections?action=CREATE&waitForFinalState=true&name=%s&collection.configName=%s"
		"&numShards=%d&replicationFactor=%d",
		solr->collection, configset, options->shards ?: 1, options->replicas ?: 1);

	return each_configset_file(upload_file, solr, error) && ask(solr, call, NULL, error);
}

static bool copy_file(const char *path, const char *text, const void *conf, GError **error)
{
	g_autofree char *target = g_build_filename(conf, path, NULL);
	g_autofree char *folder = g_path_get_dirname(target);

	g_mkdir_with_parents(folder, 0755);
	return g_file_test(target, G_FILE_TEST_EXISTS) ||
	       g_file_set_contents(target, text, -1, error);
}

/* Root writes as the folder's owner: Solr must own the files, and may have put links there. */
static void copy_if_possible(const char *home, const char *conf)
{
	struct stat owner;

	if (!g_path_is_absolute(home) || stat(home, &owner) != 0)
		return;
	setfsgid(owner.st_gid);
	setfsuid(owner.st_uid);
	each_configset_file(copy_file, conf, NULL);
	setfsuid(geteuid());
	setfsgid(getegid());
}

/* A standalone Solr takes no upload: a core's files must be on its disk already. */
static bool create_core(const struct tg_solr_settings *solr, const char *home, GError **error)
{
	g_autofree char *conf = g_build_filename(home, solr->collection, "conf", NULL);
	g_autofree char *ours = installation_data_path(CONFIGSET);
	g_autofree char *call = g_strconcat("cores?action=CREATE&name=", solr->collection, NULL);
	g_autoptr(GError) cause = NULL;

	if (node_is_on_loopback(solr->peer.url))
		copy_if_possible(home, conf);
	return ask(solr, call, NULL, &cause) ||
	       tg_fail(error, TG_ERROR_FAILED,
		       "copy the folder %s to %s on Solr's host, give that core's folder to Solr's "
		       "user, and run setup again. %s",
		       ours, conf, cause->message);
}

bool collection_create(const struct tg_solr_settings *solr, const struct setup_options *options,
		       GError **error)
{
	g_auto(node_facts) node = { 0 };

	if (!node_describe(&solr->peer, &node, error))
		return false;
	if (node.is_cloud)
		return create_in_cloud(solr, options, error);
	if (options->shards > 1 || options->replicas > 1)
		return tg_fail(error, TG_ERROR_CONFIG,
			       "--shards and --replicas need SolrCloud, and %s is standalone",
			       solr->peer.url);
	return create_core(solr, node.home, error);
}
