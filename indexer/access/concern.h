#pragma once

#include "check.h"

/*
 * Returns static words for why a file is hidden from users whom its ACL may let in, or NULL.
 * gates are those that its tokens were made from.
 */
const char *concern_about_file(const check_list *checks, trustee_table *trustees,
			       const tg_gates *gates);

/* Whether what cannot be known makes a difference to these checks. */
bool checks_are_in_doubt(const check_list *checks, trustee_table *trustees);
