#include "attempts.h"

#include <trimgate/cache.h>

enum {
	MAX_BYTES = 8 << 20 /* about 60,000 accounts */
};

struct attempts {
	int64_t allowed, window;
	GMutex lock;
	struct tg_cache *tallies;
};

struct tally {
	int64_t count;
	int64_t latest;
};

struct attempts *attempts_new(int64_t allowed, int64_t window)
{
	struct attempts *attempts = g_new(struct attempts, 1);

	attempts->allowed = allowed;
	attempts->window = window;
	attempts->tallies = tg_cache_new(MAX_BYTES, g_atomic_rc_box_release);
	g_mutex_init(&attempts->lock);
	return attempts;
}

void attempts_free(struct attempts *attempts)
{
	if (attempts == NULL)
		return;
	tg_cache_free(attempts->tallies);
	g_mutex_clear(&attempts->lock);
	g_free(attempts);
}

bool attempts_take(struct attempts *attempts, const char *account, int64_t now)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&attempts->lock);
	struct tally *tally =
		tg_cache_get(attempts->tallies, account) ?: g_atomic_rc_box_new0(struct tally);

	/* A domain's own count also starts again only after a quiet time. */
	if (now - tally->latest >= attempts->window)
		tally->count = 0;

	bool allowed = tally->count < attempts->allowed;

	if (allowed)
		*tally = (struct tally){ tally->count + 1, now };
	tg_cache_put(attempts->tallies, account, tally, sizeof(*tally));
	g_atomic_rc_box_release(tally);
	return allowed;
}

void attempts_forget(struct attempts *attempts, const char *account)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&attempts->lock);
	struct tally *tally = tg_cache_get(attempts->tallies, account);

	if (tally != NULL) {
		tally->count = 0;
		g_atomic_rc_box_release(tally);
	}
}
