#include <trimgate/cache.h>

#include <stdbool.h>

static void put(struct tg_cache *cache, const char *key)
{
	int *value = g_atomic_rc_box_new0(int);

	tg_cache_put(cache, key, value, 1000);
	g_atomic_rc_box_release(value);
}

static bool has(struct tg_cache *cache, const char *key)
{
	void *value = tg_cache_get(cache, key);

	if (value != NULL)
		g_atomic_rc_box_release(value);
	return value != NULL;
}

static void test_the_least_recently_used_goes_first(void)
{
	struct tg_cache *cache = tg_cache_new(2500, g_atomic_rc_box_release);

	put(cache, "a");
	put(cache, "b");
	put(cache, "b");
	g_assert_true(has(cache, "a"));
	put(cache, "c");
	g_assert_false(has(cache, "b"));
	g_assert_true(has(cache, "a"));
	g_assert_true(has(cache, "c"));
	tg_cache_free(cache);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cache/the-least-recently-used-goes-first",
			test_the_least_recently_used_goes_first);
	return g_test_run();
}
