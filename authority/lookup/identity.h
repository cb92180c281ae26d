#pragma once

#include <trimgate/principal.h>
#include <trimgate/user_status.h>

/* The answer for one user name. Shared and counted; immutable once resolved. */
struct identity {
	enum tg_user_status status;
	char *reason;		      /* for any status but TG_USER_AUTHORIZED */
	struct tg_holdings *holdings; /* for that status alone */
	GHashTable *group_names;      /* principal to DOMAIN\name, if they were asked for */
	int64_t expires;	      /* monotonic */
};

struct identity *identity_new(const GArray *principals);
struct identity *identity_refused(enum tg_user_status status, const char *format, ...)
	G_GNUC_PRINTF(2, 3);
void identity_unref(struct identity *identity);
typedef struct identity identity;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(identity, identity_unref)

/* Roughly the bytes that it holds. */
size_t identity_size(const struct identity *identity);
