#include "access/binary_descriptor.h"

/* The owner is SYSTEM. An object entry denies Everyone, and a plain one allows Network. */
static const uint8_t sample[] = "\1\0\4\x80"
				"\x14\0\0\0"
				"\0\0\0\0"
				"\0\0\0\0"
				"\x20\0\0\0"
				"\1\1\0\0\0\0\0\5\x12\0\0\0"
				"\4\0\x44\0\2\0\0\0"
				"\6\0\x28\0"
				"\1\0\0\0"
				"\1\0\0\0"
				"0123456789abcdef"
				"\1\1\0\0\0\0\0\1\0\0\0\0"
				"\0\x10\x14\0"
				"\xff\1\x1f\0"
				"\1\1\0\0\0\0\0\5\2\0\0\0";

static void test_entries_keep_their_order(void)
{
	g_autofree char *text = binary_descriptor_to_text(sample, sizeof(sample) - 1, NULL);

	g_assert_cmpstr(
		text, ==,
		"REVISION:1,OWNER:S-1-5-18,ACL:S-1-1-0:6/0/0x00000001,ACL:S-1-5-2:0/16/0x001f01ff");
}

static void test_every_truncation_is_refused(void)
{
	for (size_t length = 0; length < sizeof(sample) - 1; length++) {
		g_autofree uint8_t *cut = g_memdup2(sample, length);

		g_assert_null(binary_descriptor_to_text(cut, length, NULL));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/binary-descriptor/entries-keep-their-order",
			test_entries_keep_their_order);
	g_test_add_func("/binary-descriptor/every-truncation-is-refused",
			test_every_truncation_is_refused);
	return g_test_run();
}
