#pragma once

#include <trimgate/form.h>

enum {
	QUESTION_MAX_USERS = 16
};

struct asked_user {
	const char *name;
	const char *domain; /* ManifoldCF's authorization domain, which is no AD domain */
};

/* The parameters of /UserACLs. Its texts are borrowed from form. */
struct question {
	tg_form *form;
	struct asked_user users[QUESTION_MAX_USERS];
	size_t user_count;
	bool wants_id;
	bool wants_tokens;
};

/* Call question_clear() afterwards, whether or not it fails. */
bool question_parse(struct question *question, const char *query, GError **error);
void question_clear(struct question *question);

bool question_check_name(const char *parameter, const char *name, GError **error);
