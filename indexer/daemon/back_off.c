#include "back_off.h"

#include <trimgate/error.h>

enum {
	SHORTEST = G_TIME_SPAN_SECOND,
	LONGEST = G_TIME_SPAN_MINUTE,
	/* Repeating a wrong password sooner would lock the account. */
	AFTER_REFUSAL = 15 * G_TIME_SPAN_MINUTE,
};

int64_t back_off_next(int64_t previous, const GError *cause)
{
	return tg_error_is(cause, TG_ERROR_DENIED) ? AFTER_REFUSAL
						   : CLAMP(2 * previous, SHORTEST, LONGEST);
}
