#include "dom_sid.h"

#include <trimgate/sid.h>

/* Samba's struct is the binary form, with its numbers in the host's byte order. */
#define HEADER_SIZE offsetof(struct dom_sid, sub_auths)

static void swap_if_big_endian(struct dom_sid *sid)
{
	for (size_t i = 0; i < G_N_ELEMENTS(sid->sub_auths); i++)
		sid->sub_auths[i] = GUINT32_FROM_LE(sid->sub_auths[i]);
}

struct dom_sid *dom_sid_from_text(TALLOC_CTX *owner, const char *text)
{
	g_autoptr(GBytes) bytes = tg_sid_encode(text);
	struct dom_sid *sid = bytes != NULL ? talloc_zero(owner, struct dom_sid) : NULL;

	if (sid != NULL) {
		memcpy(sid, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
		swap_if_big_endian(sid);
	}
	return sid;
}

char *dom_sid_to_text(const struct dom_sid *sid)
{
	if (sid == NULL)
		return NULL;

	struct dom_sid binary = *sid;

	swap_if_big_endian(&binary);
	return tg_sid_decode((const uint8_t *)&binary,
			     HEADER_SIZE + sid->num_auths * sizeof(uint32_t));
}
