#include "null_dacl.h"

#include "rpc/srvsvc.h"

#include <trimgate/error.h>

#include <string.h>

struct null_dacl_prover {
	const char *share;
	struct rpc *rpc;
};

struct null_dacl_prover *null_dacl_prover_new(const struct location *share,
					      const struct smb_login *login)
{
	struct null_dacl_prover prover = { share->share, rpc_new(share->server, login) };

	return g_memdup2(&prover, sizeof(prover));
}

void null_dacl_prover_free(struct null_dacl_prover *prover)
{
	if (prover == NULL)
		return;
	rpc_free(prover->rpc);
	g_free(prover);
}

char *null_dacl_settle(struct null_dacl_prover *prover, const char *path, char *descriptor)
{
	if (descriptor == NULL || strstr(descriptor, "ACL:") != NULL)
		return descriptor;

	g_autoptr(GError) error = NULL;
	char *exact = srvsvc_file_descriptor(prover->rpc, prover->share, path, &error);

	if (tg_error_is(error, TG_ERROR_UNAVAILABLE)) {
		rpc_disconnect(prover->rpc);
		exact = srvsvc_file_descriptor(prover->rpc, prover->share, path, NULL);
	}
	rpc_release(prover->rpc);
	if (exact == NULL)
		return descriptor;
	g_free(descriptor);
	return exact;
}
