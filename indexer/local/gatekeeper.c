#include "gatekeeper.h"

#include "access/compiler.h"
#include "access/concern.h"
#include "access/settings.h"
#include "accounts.h"
#include "handle.h"

#include <trimgate/cache.h>
#include <trimgate/sid.h>

#include <string.h>

#define UNMAPPED_CONCERN                                                                           \
	"its permissions name a Unix account whose directory account is not known; see "           \
	"match_names and unix_accounts"

enum {
	TOKEN_CACHE_BYTES = 16 << 20
};

struct gatekeeper {
	struct accounts *accounts;
	tg_gates *entry_gates;
	struct tg_cache *compiled;
};

static tg_gates *gatekeeper_gates(const struct gatekeeper *keeper, const check_list *checks)
{
	trustee_table *trustees = accounts_trustees(keeper->accounts);
	tg_gates *gates = tg_gates_new();

	for (size_t i = 0; i < checks->len; i++)
		check_add_gate(checks->pdata[i], trustees, OUTLOOK_SAFE, gates);
	return gates;
}

static bool gatekeeper_add_names(struct gatekeeper *keeper, struct check *check,
				 const char *const *names, enum ace_effect effect, GError **error)
{
	for (; names != NULL && *names != NULL; names++) {
		const char *name = g_ascii_strcasecmp(*names, ANY_USER) ? *names : TG_SID_EVERYONE;

		if (!accounts_add_name(keeper->accounts, check, name, effect, error))
			return false;
	}
	return true;
}

struct gatekeeper *gatekeeper_new(const struct local_settings *settings, GError **error)
{
	static const char *const anyone[] = { ANY_USER, NULL };
	g_autoptr(gatekeeper) keeper = g_new0(struct gatekeeper, 1);
	g_autoptr(check_list) checks = check_list_new();
	struct check *entry = check_list_add(checks, "share_users");

	keeper->compiled = tg_cache_new(TOKEN_CACHE_BYTES, (GDestroyNotify)tokens_unref);
	if ((keeper->accounts = accounts_new(settings, error)) == NULL ||
	    !gatekeeper_add_names(keeper, entry, settings->share_denied_users, ACE_DENIES, error) ||
	    !gatekeeper_add_names(keeper, entry, settings->share_users ?: anyone, ACE_ALLOWS,
				  error))
		return NULL;
	keeper->entry_gates = gatekeeper_gates(keeper, checks);
	return g_steal_pointer(&keeper);
}

void gatekeeper_free(struct gatekeeper *keeper)
{
	if (keeper == NULL)
		return;
	g_clear_pointer(&keeper->entry_gates, g_ptr_array_unref);
	accounts_free(keeper->accounts);
	tg_cache_free(keeper->compiled);
	g_free(keeper);
}

static bool gatekeeper_add_check(struct gatekeeper *keeper, check_list *checks, const char *line,
				 enum permission wanted, GError **error)
{
	g_autoptr(GArray) grants = permissions_grants(line, wanted, error);
	struct check *check = check_list_add(checks, wanted == PERMISSION_READ ? "read" : "search");

	for (size_t i = 0; grants != NULL && i < grants->len; i++)
		if (!accounts_add_grant(keeper->accounts, check,
					&g_array_index(grants, struct grant, i), error))
			return false;
	return grants != NULL;
}

static char *without_identity(const char *descriptor)
{
	return g_strndup(descriptor, descriptor_identity(descriptor) - descriptor);
}

/* The item's own check comes first, since rules are made from the first gate. */
static check_list *gatekeeper_checks(struct gatekeeper *keeper, const char *text,
				     enum permission wanted, GError **error)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	g_autoptr(check_list) checks = check_list_new();

	for (size_t i = g_strv_length(lines); i-- > 0; wanted = PERMISSION_SEARCH)
		if (!gatekeeper_add_check(keeper, checks, lines[i], wanted, error))
			return NULL;
	return g_steal_pointer(&checks);
}

char *gatekeeper_guard(struct gatekeeper *keeper, const char *descriptor, GError **error)
{
	g_autofree char *text = without_identity(descriptor);
	g_autoptr(check_list) checks = gatekeeper_checks(keeper, text, PERMISSION_SEARCH, error);
	g_autoptr(tg_gates) gates = checks != NULL ? gatekeeper_gates(keeper, checks) : NULL;

	return gates != NULL ? compile_whole(gates) : NULL;
}

static struct tokens *gatekeeper_compile(struct gatekeeper *keeper, const char *text,
					 GError **error)
{
	g_autoptr(check_list) checks = gatekeeper_checks(keeper, text, PERMISSION_READ, error);

	if (checks == NULL)
		return NULL;

	g_autoptr(tg_gates) gates = gatekeeper_gates(keeper, checks);
	struct tokens *compiled = tokens_new(gates, keeper->entry_gates);

	if (checks_are_in_doubt(checks, accounts_trustees(keeper->accounts)))
		compiled->concern = UNMAPPED_CONCERN;
	return compiled;
}

struct tokens *gatekeeper_tokens(struct gatekeeper *keeper, const char *descriptor, GError **error)
{
	g_autofree char *text = without_identity(descriptor);
	struct tokens *compiled = tg_cache_get(keeper->compiled, text);

	if (compiled == NULL && (compiled = gatekeeper_compile(keeper, text, error)) != NULL)
		tg_cache_put(keeper->compiled, text, compiled, compiled->size + strlen(text));
	return compiled;
}
