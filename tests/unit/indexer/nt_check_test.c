#include "access/nt_check.h"

#include <trimgate/intern.h>
#include <trimgate/json.h>
#include <trimgate/sid.h>

#include <string.h>

/* The recorded users list every SID that the server gave them, so each stands for itself. */
static tg_gates *gates_for_open(const struct descriptor *file)
{
	g_autoptr(GHashTable) trustees = trustee_table_new();
	g_autoptr(check_list) checks = check_list_new();
	tg_gates *gates = tg_gates_new();

	for (size_t i = 0; i < file->aces->len + 2; i++) {
		const char *others[] = { file->owner, tg_intern(TG_SID_EVERYONE) };
		const char *sid = i < 2 ? others[i] : descriptor_ace(file, i - 2)->sid;
		struct trustee *itself = trustee_new();

		trustee_add(itself, tg_principal_from_sid(sid));
		g_hash_table_insert(trustees, (char *)sid, itself);
	}
	nt_check_add_open(checks, file);
	for (size_t i = 0; i < checks->len; i++)
		check_add_gate(checks->pdata[i], trustees, OUTLOOK_SAFE, gates);
	return gates;
}

static struct descriptor *recorded_descriptor(json_t *record)
{
	g_autoptr(GString) text = g_string_new("REVISION:1,OWNER:");
	json_t *aces = json_object_get(record, "aces"), *ace;
	size_t i;

	g_string_append(text, json_string_value(json_object_get(record, "owner")));
	if (json_is_null(aces))
		g_string_append(text, "," DESCRIPTOR_NULL_DACL);
	json_array_foreach (aces, i, ace) {
		int type, flags, mask;
		const char *sid;

		g_assert_cmpint(json_unpack(ace, "[iiis]", &type, &flags, &mask, &sid), ==, 0);
		g_string_append_printf(text, ",ACL:%s:%d/%d/0x%08x", sid, type, flags, mask);
	}
	return descriptor_parse(text->str, NULL);
}

static json_t *users_who_pass(const tg_gates *gates, json_t *users)
{
	json_t *names = json_array(), *sids;
	const char *name;

	json_object_foreach (users, name, sids) {
		g_autofree tg_principal *held = g_new(tg_principal, json_array_size(sids));

		for (size_t i = 0; i < json_array_size(sids); i++)
			held[i] = tg_principal_from_sid(json_string_value(json_array_get(sids, i)));

		g_autofree struct tg_holdings *user = tg_holdings_new(held, json_array_size(sids));

		if (tg_gates_pass(gates, user))
			json_array_append_new(names, json_string(name));
	}
	return names;
}

static void test_gates_agree_with_every_recorded_verdict(void)
{
	g_autofree char *text = NULL;

	g_assert_true(g_file_get_contents(TEST_DATA "/acl-verdicts.jsonl", &text, NULL, NULL));

	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	g_autoptr(json_t) header = json_loads(lines[0], 0, NULL);

	g_assert_cmpuint(g_strv_length(lines), ==, 1201);
	for (char **line = lines + 1; *line != NULL; line++) {
		g_autoptr(json_t) record = json_loads(*line, 0, NULL);
		g_autoptr(descriptor) file = recorded_descriptor(record);
		g_autoptr(tg_gates) gates = gates_for_open(file);
		g_autoptr(json_t) passing = users_who_pass(gates, json_object_get(header, "users"));

		if (!json_equal(passing, json_object_get(record, "can_open")))
			g_test_fail_printf("disagrees on %s", *line);
	}
}

static void test_an_entry_cut_short_fails_the_descriptor(void)
{
	static const char text[] = "REVISION:1,ACL:S-1-1-0:1/0/0x001f01ff";
	g_autoptr(descriptor) whole = descriptor_parse(text, NULL);

	g_assert_cmpuint(whole->aces->len, ==, 1);
	for (size_t length = strlen("REVISION:1,"); length < strlen(text); length++) {
		g_autofree char *cut = g_strndup(text, length);

		g_assert_null(descriptor_parse(cut, NULL));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/nt-check/gates-agree-with-every-recorded-verdict",
			test_gates_agree_with_every_recorded_verdict);
	g_test_add_func("/nt-check/an-entry-cut-short-fails-the-descriptor",
			test_an_entry_cut_short_fails_the_descriptor);
	return g_test_run();
}
