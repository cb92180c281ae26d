#include "binary_descriptor.h"

#include "descriptor.h"

#include <trimgate/error.h>
#include <trimgate/sid.h>

enum {
	DACL_PRESENT = 0x0004,
	ACE_HEADER_SIZE = 4,
	SID_HEADER_SIZE = 8,
	GUID_SIZE = 16,
	/* The types whose entries have GUIDs before the SID (MS-DTYP 2.4.4.3). */
	OBJECT_TYPES = 1 << 0x5 | 1 << 0x6 | 1 << 0xb | 1 << 0xc,
};

struct cursor {
	const uint8_t *at;
	size_t left;
};

static bool take(struct cursor *cursor, size_t size, struct cursor *part_out)
{
	if (size > cursor->left)
		return false;
	if (part_out != NULL)
		*part_out = (struct cursor){ cursor->at, size };
	*cursor = (struct cursor){ cursor->at + size, cursor->left - size };
	return true;
}

static bool take_number(struct cursor *cursor, size_t size, uint32_t *number_out)
{
	struct cursor bytes;

	if (!take(cursor, size, &bytes))
		return false;
	for (*number_out = 0; size-- > 0;)
		*number_out = *number_out << 8 | bytes.at[size];
	return true;
}

static bool append_sid(GString *text, const char *label, struct cursor cursor)
{
	struct cursor bytes;

	if (cursor.left < SID_HEADER_SIZE ||
	    !take(&cursor, SID_HEADER_SIZE + cursor.at[1] * sizeof(uint32_t), &bytes))
		return false;

	g_autofree char *sid = tg_sid_decode(bytes.at, bytes.left);

	g_string_append_printf(text, ",%s:%s", label, sid ?: "");
	return sid != NULL;
}

static bool append_ace(GString *text, struct cursor *acl)
{
	uint32_t type, flags, size, mask, guids = 0;
	struct cursor body;

	if (!take_number(acl, 1, &type) || !take_number(acl, 1, &flags) ||
	    !take_number(acl, 2, &size) || size < ACE_HEADER_SIZE ||
	    !take(acl, size - ACE_HEADER_SIZE, &body) || !take_number(&body, 4, &mask))
		return false;
	if (type < 32 && (OBJECT_TYPES >> type & 1) && !take_number(&body, 4, &guids))
		return false;
	if (!take(&body, ((guids & 1) + (guids >> 1 & 1)) * GUID_SIZE, NULL) ||
	    !append_sid(text, "ACL", body))
		return false;
	g_string_append_printf(text, ":%u/%u/0x%08x", type, flags, mask);
	return true;
}

static bool append_acl(GString *text, struct cursor acl)
{
	uint32_t count;

	if (!take(&acl, 4, NULL) || !take_number(&acl, 2, &count) || !take(&acl, 2, NULL))
		return false;
	while (count-- > 0)
		if (!append_ace(text, &acl))
			return false;
	return true;
}

static bool append_descriptor(GString *text, struct cursor whole)
{
	struct cursor header = whole, owner = whole, acl = whole;
	uint32_t revision, control, owner_offset, acl_offset;

	if (!take_number(&header, 1, &revision) || revision != 1 || !take(&header, 1, NULL) ||
	    !take_number(&header, 2, &control) || !take_number(&header, 4, &owner_offset) ||
	    !take(&header, 8, NULL) || !take_number(&header, 4, &acl_offset))
		return false;
	if (owner_offset != 0 &&
	    !(take(&owner, owner_offset, NULL) && append_sid(text, "OWNER", owner)))
		return false;
	if (acl_offset != 0)
		return (control & DACL_PRESENT) && take(&acl, acl_offset, NULL) &&
		       append_acl(text, acl);
	g_string_append(text, "," DESCRIPTOR_NULL_DACL);
	return true;
}

char *binary_descriptor_to_text(const uint8_t *bytes, size_t length, GError **error)
{
	g_autoptr(GString) text = g_string_new("REVISION:1");

	if (append_descriptor(text, (struct cursor){ bytes, length }))
		return g_string_free(g_steal_pointer(&text), FALSE);
	tg_fail(error, TG_ERROR_INVALID, "the server sent a malformed descriptor");
	return NULL;
}
