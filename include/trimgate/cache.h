#pragma once

#include <glib.h>

/*
 * A thread-safe map from text to shared values, which forgets the least recently used ones to
 * stay within a budget of bytes. Values come from g_atomic_rc_box_alloc().
 */
struct tg_cache;

/* unref drops one reference to a value. */
struct tg_cache *tg_cache_new(size_t max_bytes, GDestroyNotify unref);
void tg_cache_free(struct tg_cache *cache);

/* Returns a new reference, or NULL. */
void *tg_cache_get(struct tg_cache *cache, const char *key);

/* Takes a reference of its own. size is the memory that the value holds. */
void tg_cache_put(struct tg_cache *cache, const char *key, void *value, size_t size);
