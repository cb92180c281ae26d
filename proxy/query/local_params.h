#pragma once

#include <trimgate/form.h>

/*
 * Reads "{!type a=1 b='x y' c=$d}", or a transformer's "[type a=1]", and moves *at past it. A bare
 * word is named "type". The name of a parameter that refers to another gets a leading "$", and its
 * value is the other's name.
 */
tg_form *local_params_parse(const char **at, GError **error);

static inline bool local_params_start(const char *text)
{
	return text[0] == '{' && text[1] == '!';
}

/* Whether Solr reads this as one local parameter's name. */
bool local_params_accept_name(const char *name);
