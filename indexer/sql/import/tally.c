#include "tally.h"

#define COUNT(name)                                                                                \
	{                                                                                          \
		"import_" #name, offsetof(struct tally, name), true                                \
	}
#define OTHER(name)                                                                                \
	{                                                                                          \
		"import_" #name, offsetof(struct tally, name), false                               \
	}

static const struct {
	const char *fact;
	size_t offset;
	bool adds_up;
} members[] = {
	OTHER(started), OTHER(ended),	  OTHER(is_delta), OTHER(outcome), COUNT(queries),
	COUNT(rows),	COUNT(processed), COUNT(skipped),  COUNT(failed),  COUNT(deleted),
};

static int64_t *member(const struct tally *tally, size_t index)
{
	return G_STRUCT_MEMBER_P(tally, members[index].offset);
}

void tally_save(const struct tally *tally, struct state *state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
		state_set_number(state, members[i].fact, *member(tally, i));
}

struct tally tally_load(struct state *state)
{
	struct tally tally = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
		*member(&tally, i) = state_number(state, members[i].fact);
	return tally;
}

void tally_add(struct tally *total, const struct tally *other)
{
	for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
		int64_t ours = *member(total, i), theirs = *member(other, i);

		*member(total, i) = members[i].adds_up ? ours + theirs : MAX(ours, theirs);
	}
}
