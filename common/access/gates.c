#include <trimgate/error.h>
#include <trimgate/gates.h>

#include <stdlib.h>
#include <string.h>

tg_gate *tg_gate_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct tg_entry));
}

void tg_gate_append(tg_gate *gate, tg_principal principal, bool allow)
{
	struct tg_entry entry = { principal, allow };

	g_array_append_val(gate, entry);
}

gssize tg_gate_decider(const tg_gate *gate, const struct tg_holdings *user)
{
	for (size_t i = 0; i < gate->len; i++)
		if (tg_holdings_contain(user, tg_gate_entry(gate, i)->principal))
			return i;
	return -1;
}

bool tg_gate_passes(const tg_gate *gate, const struct tg_holdings *user)
{
	gssize decider = tg_gate_decider(gate, user);

	return decider >= 0 && tg_gate_entry(gate, decider)->allow;
}

/* Orders by text, which is the same in every process. Denies come first. */
static int compare_entries(const void *a, const void *b)
{
	const struct tg_entry *left = a, *right = b;

	if (left->allow != right->allow)
		return left->allow - right->allow;
	if (left->principal == right->principal)
		return 0;
	return strcmp(tg_principal_text(left->principal), tg_principal_text(right->principal));
}

static int compare_gates(const tg_gate *left, const tg_gate *right)
{
	int order = (left->len > right->len) - (left->len < right->len);

	for (size_t i = 0; order == 0 && i < left->len; i++)
		order = compare_entries(tg_gate_entry(left, i), tg_gate_entry(right, i));
	return order;
}

static int compare_gate_pointers(const void *a, const void *b)
{
	return compare_gates(*(tg_gate *const *)a, *(tg_gate *const *)b);
}

tg_gates *tg_gates_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

void tg_gates_add(tg_gates *gates, tg_gate *gate)
{
	for (size_t i = 0; i < gates->len; i++)
		if (compare_gates(gates->pdata[i], gate) == 0)
			return;
	g_ptr_array_add(gates, g_array_ref(gate));
}

void tg_gates_add_all(tg_gates *gates, const tg_gates *more)
{
	for (size_t i = 0; i < more->len; i++)
		tg_gates_add(gates, more->pdata[i]);
}

bool tg_gates_pass(const tg_gates *gates, const struct tg_holdings *user)
{
	for (size_t i = 0; i < gates->len; i++)
		if (!tg_gate_passes(gates->pdata[i], user))
			return false;
	return true;
}

/* Neighbours that agree can stand in any order. */
static void gate_sort_runs(tg_gate *gate)
{
	struct tg_entry *entries = (struct tg_entry *)(void *)gate->data;

	for (size_t start = 0, end = 0; start < gate->len; start = end) {
		while (end < gate->len && entries[end].allow == entries[start].allow)
			end++;
		qsort(entries + start, end - start, sizeof(*entries), compare_entries);
	}
}

/* An empty result passes nobody; one of only "+*" passes everybody. */
static tg_gate *gate_simplify(const tg_gate *gate, const struct tg_holdings *given)
{
	gssize decider = tg_gate_decider(gate, given);
	bool otherwise = decider >= 0 && tg_gate_entry(gate, decider)->allow;
	size_t undecided = decider >= 0 ? (size_t)decider : gate->len;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	tg_gate *simple = tg_gate_new();

	for (size_t i = 0; i < undecided; i++)
		if (g_hash_table_add(seen, GUINT_TO_POINTER(tg_gate_entry(gate, i)->principal)))
			g_array_append_vals(simple, tg_gate_entry(gate, i), 1);
	while (simple->len > 0 && tg_gate_entry(simple, simple->len - 1)->allow == otherwise)
		g_array_set_size(simple, simple->len - 1);
	gate_sort_runs(simple);
	if (otherwise)
		tg_gate_append(simple, tg_principal_anyone(), true);
	return simple;
}

tg_gates *tg_gates_simplify(const tg_gates *gates, const struct tg_holdings *given)
{
	g_autoptr(tg_gates) remaining = tg_gates_new();

	for (size_t i = 0; i < gates->len; i++) {
		g_autoptr(tg_gate) simple = gate_simplify(gates->pdata[i], given);

		if (simple->len == 0)
			return NULL;
		if (tg_gate_entry(simple, 0)->principal != tg_principal_anyone())
			tg_gates_add(remaining, simple);
	}
	g_ptr_array_sort(remaining, compare_gate_pointers);
	return g_steal_pointer(&remaining);
}

char *tg_gates_format(const tg_gates *gates)
{
	GString *text = g_string_new(gates->len == 0 ? "+*" : NULL);

	for (size_t i = 0; i < gates->len; i++) {
		const tg_gate *gate = gates->pdata[i];

		if (i > 0)
			g_string_append_c(text, '&');
		if (gate->len == 0)
			g_string_append(text, "-*");
		for (size_t j = 0; j < gate->len; j++) {
			const struct tg_entry *entry = tg_gate_entry(gate, j);

			if (j > 0)
				g_string_append_c(text, ',');
			g_string_append_c(text, entry->allow ? '+' : '-');
			g_string_append(text, tg_principal_text(entry->principal));
		}
	}
	return g_string_free(text, FALSE);
}

static bool gate_parse(tg_gate *gate, char *text, GError **error)
{
	for (const char *entry; (entry = strsep(&text, ",")) != NULL;) {
		tg_principal principal = 0;

		if (entry[0] == '+' || entry[0] == '-')
			principal = g_str_equal(entry + 1, "*") ? tg_principal_anyone()
								: tg_principal_parse(entry + 1);
		if (principal == 0)
			return tg_fail(error, TG_ERROR_INVALID, "\"%.80s\" is no gate entry",
				       entry);
		tg_gate_append(gate, principal, entry[0] == '+');
	}
	return true;
}

tg_gates *tg_gates_parse(const char *text, GError **error)
{
	g_autoptr(tg_gates) gates = tg_gates_new();
	g_autofree char *copy = g_strdup(text);

	for (char *rest = copy, *part; (part = strsep(&rest, "&")) != NULL;) {
		tg_gate *gate = tg_gate_new();

		g_ptr_array_add(gates, gate);
		if (!gate_parse(gate, part, error))
			return NULL;
	}
	return g_steal_pointer(&gates);
}
