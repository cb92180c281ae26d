#pragma once

#include "access/tokens.h"
#include "settings.h"

/*
 * Turns the descriptors of handle.h into gates, for the length of one pass. TG_ERROR_INVALID is
 * about one descriptor alone.
 */
struct gatekeeper;

/* settings must outlive the result. */
struct gatekeeper *gatekeeper_new(const struct local_settings *settings, GError **error);
void gatekeeper_free(struct gatekeeper *keeper);
typedef struct gatekeeper gatekeeper;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gatekeeper, gatekeeper_free)

/* Returns the rule for entering a folder. */
char *gatekeeper_guard(struct gatekeeper *keeper, const char *descriptor, GError **error);

/* The tokens of a file. Equal permissions are compiled once. */
struct tokens *gatekeeper_tokens(struct gatekeeper *keeper, const char *descriptor, GError **error);
