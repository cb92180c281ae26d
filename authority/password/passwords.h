#pragma once

#include "settings.h"

#include <trimgate/directory.h>
#include <trimgate/loop.h>

/* Checks users' domain passwords, off the event loops. It keeps none. */
struct passwords;

enum password_verdict {
	PASSWORD_RIGHT,
	PASSWORD_REFUSED, /* wrong, or for an account that is unknown or cannot log on */
	PASSWORD_TOO_MANY_ATTEMPTS,
	PASSWORD_UNCHECKED, /* the directory did not answer */
};

/* account is DOMAIN\name for a right password, and otherwise NULL. */
typedef void (*password_fn)(enum password_verdict verdict, const char *account, void *data);

struct passwords *passwords_new(struct tg_directory *directory,
				const struct authority_settings *settings);
void passwords_free(struct passwords *passwords);

/* Calls done later on the loop's thread, unless it fails because too many checks wait. */
bool passwords_check(struct passwords *passwords, const char *name, const char *password,
		     struct tg_loop *loop, password_fn done, void *data, GError **error);
