#include "formats.h"

/* The form in which Outlook keeps RTF (MS-OXRTFCP): LZ77 over a ring that starts out filled. */

enum {
	RING_SIZE = 4096,
	MIN_MATCH = 2,
};

#define FIRST_RING                                                                                 \
	"{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern " \
	"\\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0"       \
	"\\green0\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx"

G_STATIC_ASSERT(sizeof(FIRST_RING) - 1 == 207);

struct expansion {
	GString *out;
	char ring[RING_SIZE];
	size_t end;
};

static void put(struct expansion *expansion, char byte)
{
	g_string_append_c(expansion->out, byte);
	expansion->ring[expansion->end] = byte;
	expansion->end = (expansion->end + 1) % RING_SIZE;
}

/* The output is at most about nine times the input. */
static void expand(struct span bytes, GString *out)
{
	struct expansion expansion = { out, FIRST_RING, sizeof(FIRST_RING) - 1 };

	/* The bit above the eight flags shows when they are used up. */
	for (unsigned flags = 1; bytes.size > 0; flags >>= 1) {
		if (flags == 1)
			flags = 0x100 | span_u8(&bytes);
		if (!(flags & 1)) {
			put(&expansion, span_u8(&bytes));
			continue;
		}

		uint16_t reference = GUINT16_SWAP_LE_BE_CONSTANT(span_number_at(bytes, 0, 2));
		size_t from = reference >> 4;

		span_take(&bytes, 2);
		if (from == expansion.end)
			return;
		for (int i = 0; i < (reference & 0xF) + MIN_MATCH; i++)
			put(&expansion, expansion.ring[(from + i) % RING_SIZE]);
	}
}

void rtf_read_compressed(struct parse *parse, struct span bytes)
{
	struct span header = span_take(&bytes, 16);
	g_autoptr(GString) expanded = g_string_new(NULL);

	if (span_starts_with(span_from(header, 8), "LZFu")) {
		expand(bytes, expanded);
		bytes = span_of(expanded->str, expanded->len);
	}
	if (parse_inflate(parse, bytes.size))
		rtf_read(parse, bytes);
}
