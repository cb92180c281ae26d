#include "identity.h"

#include <string.h>

enum {
	BYTES_PER_NAME = 80
};

struct identity *identity_new(const GArray *principals)
{
	struct identity *identity = g_atomic_rc_box_new0(struct identity);

	identity->status = TG_USER_AUTHORIZED;
	identity->holdings = tg_holdings_new((void *)principals->data, principals->len);
	return identity;
}

struct identity *identity_refused(enum tg_user_status status, const char *format, ...)
{
	struct identity *identity = g_atomic_rc_box_new0(struct identity);
	va_list arguments;

	identity->status = status;
	va_start(arguments, format);
	identity->reason = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return identity;
}

static void identity_clear(void *data)
{
	struct identity *identity = data;

	g_free(identity->reason);
	g_free(identity->holdings);
	g_clear_pointer(&identity->group_names, g_hash_table_unref);
}

void identity_unref(struct identity *identity)
{
	g_atomic_rc_box_release_full(identity, identity_clear);
}

size_t identity_size(const struct identity *identity)
{
	size_t names = identity->group_names ? g_hash_table_size(identity->group_names) : 0;

	return sizeof(*identity) + names * BYTES_PER_NAME +
	       (identity->holdings ? tg_holdings_size(identity->holdings)
				   : strlen(identity->reason));
}
