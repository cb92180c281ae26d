#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/*
 * Borrowed bytes, and a bounds-checked cursor over them. Reading past the end yields zeros or
 * fewer bytes and sets overrun, so a parser need check only where it matters.
 */
struct span {
	const uint8_t *data;
	size_t size;
	bool overrun;
};

static inline struct span span_of(const void *data, size_t size)
{
	return (struct span){ data ?: "", size };
}

/* NULL gives an empty span, here and in the next. */
static inline struct span span_of_text(const char *text)
{
	return span_of(text, text != NULL ? strlen(text) : 0);
}

static inline struct span span_of_bytes(GBytes *bytes)
{
	return bytes != NULL ? span_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
			     : span_of(NULL, 0);
}

/* Removes the first bytes from the span, and returns them. */
static inline struct span span_take(struct span *span, size_t size)
{
	struct span taken = { span->data, MIN(size, span->size), size > span->size };

	span->data += taken.size;
	span->size -= taken.size;
	span->overrun |= taken.overrun;
	return taken;
}

static inline struct span span_from(struct span span, size_t offset)
{
	span_take(&span, offset);
	return span;
}

static inline struct span span_slice(struct span span, size_t offset, size_t size)
{
	span_take(&span, offset);
	return span_take(&span, size);
}

/* Numbers are little-endian. */
static inline uint64_t span_number(struct span *span, size_t size)
{
	struct span bytes = span_take(span, size);
	uint64_t number = 0;

	for (size_t i = 0; i < size && !bytes.overrun; i++)
		number |= (uint64_t)bytes.data[i] << (8 * i);
	return number;
}

static inline uint8_t span_u8(struct span *span)
{
	return span_number(span, 1);
}

static inline uint16_t span_u16(struct span *span)
{
	return span_number(span, 2);
}

static inline uint32_t span_u32(struct span *span)
{
	return span_number(span, 4);
}

static inline uint32_t span_number_at(struct span span, size_t offset, size_t size)
{
	span_take(&span, offset);
	return span_number(&span, size);
}

/* Removes the bytes up to and including the next end, and returns them without it. */
static inline struct span span_take_until(struct span *span, char end)
{
	const uint8_t *found = memchr(span->data, end, span->size);
	struct span taken =
		span_take(span, found != NULL ? (size_t)(found - span->data) : span->size);

	span_take(span, found != NULL);
	return taken;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
	return span.size >= strlen(prefix) && memcmp(span.data, prefix, strlen(prefix)) == 0;
}
