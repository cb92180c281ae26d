#pragma once

#include <trimgate/form.h>

/*
 * Returns the parameters to send to Solr beside the token filter. One that could get around the
 * filter is TG_ERROR_INVALID, by name. It does no I/O.
 */
tg_form *policy_apply(const tg_form *request, GError **error);
