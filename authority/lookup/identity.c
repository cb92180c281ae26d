#include "identity.h"

#include <trimgate/form.h>

#include <string.h>

enum {
	ALLOCATION_OVERHEAD = 24
};

void identity_write_status(const struct identity *identity, GString *text)
{
	g_string_append(text, tg_user_status_word(identity->status));
	g_string_append_c(text, ':');
	tg_form_escape(text, identity->group);
	g_string_append_c(text, '\n');
}

void identity_write_tokens(const struct identity *identity, GString *text)
{
	for (size_t i = 0; i < identity->holdings->count; i++) {
		g_string_append(text, "TOKEN:");
		g_string_append(text, tg_principal_text(identity->holdings->principals[i]));
		g_string_append_c(text, '\n');
	}
}

static struct identity *identity_build(const char *group, enum tg_user_status status,
				       const tg_principal *principals, size_t count)
{
	struct identity *identity = g_atomic_rc_box_new0(struct identity);
	g_autoptr(GString) text = g_string_new(NULL);

	identity->group = group;
	identity->status = status;
	identity->holdings = tg_holdings_new(principals, count);
	identity_write_status(identity, text);
	identity_write_tokens(identity, text);

	g_autofree char *digest =
		g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, text->len);

	g_strlcpy(identity->digest, digest, sizeof(identity->digest));
	return identity;
}

struct identity *identity_new(const char *group, const GArray *principals)
{
	return identity_build(group, TG_USER_AUTHORIZED, (void *)principals->data, principals->len);
}

struct identity *identity_refused(const char *group, enum tg_user_status status, const char *reason)
{
	tg_principal dead = tg_principal_new(group, TG_DEAD_AUTHORITY);
	struct identity *identity = identity_build(group, status, &dead, 1);

	identity->reason = g_strdup(reason);
	return identity;
}

static void identity_clear(void *data)
{
	struct identity *identity = data;

	g_free(identity->reason);
	g_free(identity->holdings);
	g_strfreev(identity->aliases);
	json_decref(identity->description);
}

void identity_unref(struct identity *identity)
{
	g_atomic_rc_box_release_full(identity, identity_clear);
}

size_t identity_size(const struct identity *identity)
{
	size_t size = sizeof(*identity) + tg_holdings_size(identity->holdings) +
		      strlen(identity->reason ?: "") + 4 * ALLOCATION_OVERHEAD;

	for (char **alias = identity->aliases; alias != NULL && *alias != NULL; alias++)
		size += strlen(*alias) + ALLOCATION_OVERHEAD;
	return size;
}
