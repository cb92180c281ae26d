#pragma once

#include <trimgate/form.h>
#include <trimgate/json.h>

/* Solr's JSON Request API, turned into plain parameters. */

/* Whether the parameter holds a part of a JSON request: json, json.facet, json.facet.x, ... */
bool json_request_owns(const char *name);

/* Adds the members of an object whose names params lacks. An array gives several values. */
bool json_request_add_params(tg_form *params, json_t *object, GError **error);

/* Adds the "params" block of each parameter named json. */
bool json_request_lift_params(tg_form *params, GError **error);

/* Replaces all parts by q, fq, fl and the like, and at most one json.facet. */
bool json_request_flatten(tg_form *params, GError **error);
