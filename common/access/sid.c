#include <trimgate/sid.h>

#include <string.h>

enum {
	REVISION = 1,
	HEADER_SIZE = 8,
	MAX_SUB_AUTHORITIES = 15,
};

char *tg_sid_decode(const uint8_t *bytes, size_t length)
{
	if (length < HEADER_SIZE || bytes[0] != REVISION || bytes[1] > MAX_SUB_AUTHORITIES ||
	    length != HEADER_SIZE + bytes[1] * sizeof(uint32_t))
		return NULL;

	GString *text = g_string_sized_new(64);
	uint64_t authority = 0;

	for (size_t i = 2; i < HEADER_SIZE; i++)
		authority = authority << 8 | bytes[i];
	/* MS-DTYP 2.4.2.1 writes a large authority in hexadecimal. */
	g_string_printf(text, authority > UINT32_MAX ? "S-1-0x%012llx" : "S-1-%llu",
			(unsigned long long)authority);
	for (size_t i = HEADER_SIZE; i < length; i += sizeof(uint32_t)) {
		uint32_t part;

		memcpy(&part, bytes + i, sizeof(part));
		g_string_append_printf(text, "-%u", GUINT32_FROM_LE(part));
	}
	return g_string_free(text, FALSE);
}

GBytes *tg_sid_encode(const char *text)
{
	uint8_t bytes[HEADER_SIZE + MAX_SUB_AUTHORITIES * sizeof(uint32_t)] = { REVISION };
	size_t length = HEADER_SIZE;
	char *rest = NULL;

	if (!g_str_has_prefix(text, "S-1-"))
		return NULL;
	uint64_t authority = g_ascii_strtoull(text + strlen("S-1-"), &rest, 0);

	for (size_t i = HEADER_SIZE - 1; i >= 2; i--, authority >>= 8)
		bytes[i] = authority & 0xff;
	for (; *rest == '-' && length < sizeof(bytes); length += sizeof(uint32_t), bytes[1]++) {
		uint32_t part = GUINT32_TO_LE(g_ascii_strtoull(rest + 1, &rest, 10));

		memcpy(bytes + length, &part, sizeof(part));
	}
	/* Overflow, signs and stray characters all fail to come back the same. */
	g_autofree char *again = tg_sid_decode(bytes, length);

	return g_str_equal(again, text) ? g_bytes_new(bytes, length) : NULL;
}

bool tg_sid_is_valid(const char *text)
{
	g_autoptr(GBytes) bytes = tg_sid_encode(text);

	return bytes != NULL;
}
