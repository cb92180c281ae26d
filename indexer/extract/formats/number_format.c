#include "number_format.h"

#include "extract/parse/span.h"

#include <math.h>

enum {
	MAX_CODE = 255,
	DAY = 24 * 60 * 60,
	DAYS_FROM_1900_TO_1970 = 25569,
	DAYS_FROM_1900_TO_1904 = 1462,
	LAST_DAY = 2958465,  /* 31 December 9999 */
	FALSE_LEAP_DAY = 60, /* Excel counts a 29 February 1900 */
};

/* A code's first section, without its quotes, brackets and padding. */
struct layout {
	char text[MAX_CODE + 1];
	char symbols[MAX_CODE + 1]; /* the same in lower case, with a space for each literal byte */
	size_t length;
	bool is_duration;
};

static void layout_add(struct layout *layout, struct span bytes, bool is_literal)
{
	while (bytes.size > 0 && layout->length < MAX_CODE) {
		char byte = span_u8(&bytes);

		layout->text[layout->length] = byte;
		layout->symbols[layout->length++] = is_literal ? ' ' : g_ascii_tolower(byte);
	}
}

/* Brackets hold a currency, a unit of elapsed time, a colour or a condition. */
static void layout_add_bracket(struct layout *layout, struct span inside)
{
	struct span rest = inside;
	char first = g_ascii_tolower(span_u8(&rest));

	if (first == '$') {
		layout_add(layout, span_take_until(&rest, '-'), true);
	} else if (first == 'h') {
		layout->is_duration = true;
		layout_add(layout, inside, false);
	} else if ((first == 'm' || first == 's') && inside.size <= 2) {
		layout_add(layout, inside, false);
	}
}

static void layout_read(struct layout *layout, struct span code)
{
	while (code.size > 0 && code.data[0] != ';') {
		struct span next = span_take(&code, 1);

		if (*next.data == '"')
			layout_add(layout, span_take_until(&code, '"'), true);
		else if (*next.data == '\\')
			layout_add(layout, span_take(&code, 1), true);
		else if (*next.data == '[')
			layout_add_bracket(layout, span_take_until(&code, ']'));
		else if (*next.data == '_' || *next.data == '*')
			span_take(&code, code.size > 0 ? g_utf8_skip[code.data[0]] : 0);
		else
			layout_add(layout, next, false);
	}
}

/* "m" means minutes after hours or before seconds, and otherwise the month. */
static bool means_minutes(const char *symbols, size_t at, size_t count)
{
	const char *after = strpbrk(symbols + at + count, "ymdhs");

	while (at > 0 && strchr("ymdhs", symbols[at - 1]) == NULL)
		at--;
	return (at > 0 && symbols[at - 1] == 'h') || (after != NULL && *after == 's');
}

/* The conversion of g_date_time_format() for a run of one letter, or NULL. */
static const char *date_conversion(const char *symbols, size_t at, size_t count)
{
	static const char *const months[] = { "%-m", "%m", "%b", "%B" };
	static const char *const days[] = { "%-d", "%d", "%a", "%A" };

	switch (symbols[at]) {
	case 'y':
		return count > 2 ? "%Y" : "%y";
	case 'd':
		return days[MIN(count, 4) - 1];
	case 'm':
		return count <= 2 && means_minutes(symbols, at, count) ? "%M"
								       : months[MIN(count, 4) - 1];
	case 'h':
		if (strstr(symbols, "am/pm") != NULL)
			return count > 1 ? "%I" : "%-I";
		return count > 1 ? "%H" : "%-H";
	case 's':
		return "%S";
	default:
		return NULL;
	}
}

static char *format_date(const struct layout *layout, double days, bool from_1904)
{
	int64_t seconds = llround(days * DAY);
	int shift = from_1904 ? DAYS_FROM_1900_TO_1904 : days < FALSE_LEAP_DAY;
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(
		seconds + (int64_t)(shift - DAYS_FROM_1900_TO_1970) * DAY);
	g_autoptr(GString) format = g_string_new(NULL);

	for (size_t at = 0, count; at < layout->length; at += count) {
		const char *symbol = layout->symbols + at;
		const char *conversion;

		count = strspn(symbol, (char[]){ *symbol, '\0' });
		if (g_str_has_prefix(symbol, "am/pm")) {
			g_string_append(format, "%p");
			count = strlen("am/pm");
		} else if (*symbol == 'h' && layout->is_duration) {
			g_string_append_printf(format, "%d", (int)(seconds / 3600));
		} else if ((conversion = date_conversion(layout->symbols, at, count)) != NULL) {
			g_string_append(format, conversion);
		} else {
			g_string_append_len(format,
					    layout->text[at] == '%' ? "%%" : layout->text + at,
					    layout->text[at] == '%' ? 2 : 1);
			count = 1;
		}
	}
	if (time == NULL || !g_utf8_validate(format->str, -1, NULL))
		return NULL;
	return g_date_time_format(time, format->str);
}

static int count_of(const char *from, const char *to, const char *wanted)
{
	int count = 0;

	for (; from < to; from++)
		count += strchr(wanted, *from) != NULL;
	return count;
}

/* Puts the literals between the digit places into the digits, as in 000-0000. */
static void insert_literals(GString *digits, const struct layout *layout, const char *first,
			    const char *point)
{
	size_t at = strcspn(digits->str, ".");

	for (const char *symbol = point; symbol-- > first && at > 0;) {
		if (strchr("0#?", *symbol) != NULL)
			at--;
		else if (*symbol != ',')
			g_string_insert_c(digits, at, layout->text[symbol - layout->symbols]);
	}
}

static char *format_decimal(const struct layout *layout, double number)
{
	const char *first = strpbrk(layout->symbols, "0#?.");
	const char *end = layout->symbols + layout->length;

	while (strchr("0#?.", end[-1]) == NULL)
		end--;

	const char *point = memchr(first, '.', end - first) ?: end;
	const char *exponent = memchr(first, 'e', end - first);
	int decimals = count_of(point, exponent ?: end, "0#?");
	int width = count_of(first, point, "0") + (decimals > 0 ? decimals + 1 : 0);
	double size = fabs(number) * (strchr(layout->symbols, '%') != NULL ? 100 : 1);
	g_autoptr(GString) digits = g_string_new(NULL);

	/* Spreadsheets round halves up, and printf() to even. */
	g_string_printf(digits, exponent ? "%0*.*E" : "%0*.*f", width, decimals,
			size * (1 + 2e-16));
	for (int optional = count_of(point, end, "#?");
	     optional > 0 && !exponent && g_str_has_suffix(digits->str, "0"); optional--)
		g_string_truncate(digits, digits->len - 1);
	if (count_of(first, point, ",") == 0)
		insert_literals(digits, layout, first, point);
	else
		for (int at = (int)strcspn(digits->str, ".E") - 3; at > 0; at -= 3)
			g_string_insert_c(digits, at, ',');
	return g_strdup_printf("%s%.*s%s%s", number < 0 ? "-" : "", (int)(first - layout->symbols),
			       layout->text, digits->str, layout->text + (end - layout->symbols));
}

char *number_format(double number, const char *code, bool dates_from_1904)
{
	struct layout layout = { 0 };
	char *text = NULL;

	layout_read(&layout, span_of_text(code));
	if (strpbrk(layout.symbols, "ymdhs") != NULL) {
		if (number >= 0 && number <= LAST_DAY)
			text = format_date(&layout, number, dates_from_1904);
	} else if (strpbrk(layout.symbols, "0#?") != NULL && strchr(layout.symbols, '/') == NULL) {
		text = format_decimal(&layout, number);
	}
	return text ?: g_strdup_printf("%.15g", number);
}
