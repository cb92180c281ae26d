#include "source.h"

#include "feed/feed.h"
#include "local/local.h"
#include "share.h"
#include "sql/kind.h"

/* The last one takes any section, so that its errors say what a source needs. */
static const struct source_kind *const kinds[] = {
	&feed_kind,
	&local_kind,
	&sql_kind,
	&share_kind,
};

const struct source_kind *source_kind_of(struct tg_section *section)
{
	const struct source_kind *const *kind = kinds;

	while (!(*kind)->claims(section))
		kind++;
	return *kind;
}
