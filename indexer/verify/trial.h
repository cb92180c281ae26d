#pragma once

#include "searcher.h"
#include "smb/settings.h"

struct findings {
	size_t pairs;	       /* of a user and a file, compared */
	size_t locked;	       /* left out, because another program holds the file */
	json_t *disagreements; /* {"user", "path", "found", "opens"} */
};

/*
 * Opens each file of the sample with this login, and compares with what its user finds. It calls
 * libsmbclient, so its process must have one thread.
 */
bool trial_run(const struct smb_settings *login, struct searcher *searcher, json_t *sample,
	       struct findings *findings, GError **error);
