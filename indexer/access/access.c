#include "access.h"

#include "compiler.h"
#include "nt_gates.h"
#include "posix_gate.h"

#include <trimgate/cache.h>
#include <trimgate/sid.h>

enum {
	TOKEN_CACHE_BYTES = 16 << 20
};

struct access {
	bool posix;
	GHashTable *known; /* interned SID to struct trustee */
	struct trustees trustees;
	tg_gates *share_gates;
	struct tg_cache *compiled;
};

static const struct trustee *access_find_trustee(const char *sid, void *context)
{
	struct access *access = context;
	struct trustee *trustee = g_hash_table_lookup(access->known, sid);

	if (trustee != NULL)
		return trustee;
	trustee = trustee_new();
	if (g_str_has_prefix(sid, "S-1-5-21-") || g_str_equal(sid, TG_SID_EVERYONE) ||
	    g_str_equal(sid, TG_SID_AUTHENTICATED_USERS) || g_str_equal(sid, TG_SID_NETWORK))
		trustee_add(trustee, tg_principal_from_sid(sid));
	else if (!g_str_has_prefix(sid, "S-1-3-"))
		trustee_add_possible(trustee, tg_principal_anyone());
	g_hash_table_insert(access->known, g_strdup(sid), trustee);
	return trustee;
}

struct access *access_open(G_GNUC_UNUSED const struct smb_settings *smb,
			   const struct access_settings *settings, G_GNUC_UNUSED const char *memory,
			   GError **error)
{
	if (settings->share_users == NULL || !g_strv_contains(settings->share_users, "any") ||
	    settings->share_denied_users != NULL) {
		tg_section_fail(settings->section, "share_users", error,
				"only a share that admits every user can be crawled; if this one "
				"does, write share_users = any");
		return NULL;
	}
	struct access *access = g_new0(struct access, 1);

	access->posix = settings->permissions != PERMISSIONS_NT;
	access->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)trustee_free);
	access->trustees = (struct trustees){ access_find_trustee, access };
	access->share_gates = tg_gates_new();
	access->compiled = tg_cache_new(TOKEN_CACHE_BYTES, (GDestroyNotify)tokens_unref);
	return access;
}

void access_close(struct access *access)
{
	if (access == NULL)
		return;
	tg_cache_free(access->compiled);
	g_ptr_array_unref(access->share_gates);
	g_hash_table_unref(access->known);
	g_free(access);
}

const char *access_memory(G_GNUC_UNUSED const struct access *access)
{
	return NULL;
}

static bool add_guard(tg_gates *gates, const char *guard, GError **error)
{
	g_autoptr(tg_gates) above =
		guard[0] != '\0' ? tg_gates_parse(guard, error) : tg_gates_new();

	if (above != NULL)
		tg_gates_add_all(gates, above);
	return above != NULL;
}

char *access_enter(struct access *access, const char *guard, const char *text, GError **error)
{
	if (!access->posix)
		return g_strdup("");

	g_autoptr(descriptor) folder = descriptor_parse(text, error);
	g_autoptr(tg_gates) gates = tg_gates_new();

	if (folder == NULL || !add_guard(gates, guard, error))
		return NULL;
	g_ptr_array_add(gates, nt_gate(folder, RIGHT_TRAVERSE, &access->trustees));
	g_ptr_array_add(gates, posix_gate(folder, RIGHT_TRAVERSE, &access->trustees));
	return compile_whole(gates);
}

static struct tokens *access_compile(struct access *access, const char *guard, const char *text,
				     GError **error)
{
	g_autoptr(descriptor) file = descriptor_parse(text, error);
	g_autoptr(tg_gates) gates = tg_gates_new();

	if (file == NULL)
		return NULL;
	nt_gates_add_open(gates, file, &access->trustees);
	if (access->posix)
		g_ptr_array_add(gates, posix_gate(file, RIGHT_READ_DATA, &access->trustees));
	return add_guard(gates, guard, error) ? tokens_new(gates, access->share_gates) : NULL;
}

struct tokens *access_tokens(struct access *access, const char *guard, const char *text,
			     GError **error)
{
	g_autofree char *key = g_strconcat(guard, " ", text, NULL);
	struct tokens *compiled = tg_cache_get(access->compiled, key);

	if (compiled == NULL && (compiled = access_compile(access, guard, text, error)) != NULL)
		tg_cache_put(access->compiled, key, compiled, compiled->size);
	return compiled;
}
