#pragma once

#include "location.h"
#include "login.h"

/*
 * libsmbclient shows a NULL DACL, which lets everyone in, like an empty one, which lets nobody in.
 * This asks the server again about descriptors without entries. Only for a process with one thread.
 */
struct null_dacl_prover;

/* Both arguments must outlive the result. */
struct null_dacl_prover *null_dacl_prover_new(const struct location *share,
					      const struct smb_login *login);
void null_dacl_prover_free(struct null_dacl_prover *prover);

/* Takes over a descriptor's text, and returns it or a better one. Without proof it stays empty. */
char *null_dacl_settle(struct null_dacl_prover *prover, const char *path, char *descriptor);
