#include "service.h"

#include "user_acls.h"

#include <trimgate/error.h>

#include <string.h>

#define MANIFOLDCF_PREFIX "/mcf-authority-service"

static void refuse(struct tg_request *request, unsigned status, const char *message)
{
	GString *text = g_string_append_c(g_string_new(message), '\n');

	tg_request_reply(request, status, "text/plain; charset=UTF-8",
			 g_string_free_to_bytes(text));
}

static bool route(struct tg_request *request, struct authority *authority, GError **error)
{
	const char *path = tg_request_path(request);

	if (g_str_has_prefix(path, MANIFOLDCF_PREFIX))
		path += strlen(MANIFOLDCF_PREFIX);
	if (g_str_equal(path, "/UserACLs"))
		return user_acls_serve(request, authority->lookups, error);
	return tg_fail(error, TG_ERROR_NOT_FOUND, "the authority serves /UserACLs and /health");
}

static void handle(struct tg_request *request, void *authority)
{
	g_autoptr(GError) error = NULL;

	if (!route(request, authority, &error))
		refuse(request, tg_status_of_error(error), error->message);
}

static bool is_healthy(void *context)
{
	const struct authority *authority = context;

	return directory_is_healthy(authority->directory);
}

struct tg_service authority_service(struct authority *authority)
{
	return (struct tg_service){
		.handle = handle, .refuse = refuse, .is_healthy = is_healthy, .context = authority
	};
}
