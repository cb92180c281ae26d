#include "date.h"

#include "solr/document.h"

#include <trimgate/error.h>

#include <string.h>

#define DATE_PATTERN                                                                               \
	"^([a-z]{3,9}|[0-9]{1,4})([-/. ]) ?([a-z]{3,9}|[0-9]{1,2})[-/., ] ?([0-9]{1,4})"           \
	"(?:(?:T|,? +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:[.,][0-9]{1,9})?))? ?([AP]M)?"        \
	" ?(?:Z|UTC|GMT|([-+][0-9]{2}(?::?[0-9]{2})?))?)?$"

/* The groups of that pattern. */
enum part {
	FIRST = 1,
	SEPARATOR,
	SECOND,
	THIRD,
	HOUR,
	MINUTE,
	SECONDS,
	HALF_DAY,
	OFFSET,
	PART_COUNT,
};

static const GRegex *date_pattern(void)
{
	static GRegex *pattern;

	if (g_once_init_enter(&pattern))
		g_once_init_leave(&pattern, g_regex_new(DATE_PATTERN, G_REGEX_CASELESS, 0, NULL));
	return pattern;
}

static int number_of(const char *digits)
{
	return (int)g_ascii_strtoll(digits, NULL, 10);
}

/* 0 for a word that is no month. */
static int month_of(const char *text)
{
	static const char *const names[] = { "january",	  "february", "march",	  "april",
					     "may",	  "june",     "july",	  "august",
					     "september", "october",  "november", "december" };

	for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
		if (g_ascii_strncasecmp(text, names[i], strlen(text)) == 0)
			return i + 1;
	return number_of(text);
}

/* For a date that ends in its year. DATE_ORDER_AUTO if nothing tells. */
static enum date_order order_of(const char *const *parts, enum date_order stated)
{
	int first = number_of(parts[FIRST]), second = number_of(parts[SECOND]);

	if (g_ascii_isalpha(parts[FIRST][0]))
		return DATE_ORDER_MDY;
	if (g_ascii_isalpha(parts[SECOND][0]))
		return DATE_ORDER_DMY;
	if (stated != DATE_ORDER_AUTO)
		return stated;
	if (parts[SEPARATOR][0] == '.' || first > 12 || first == second)
		return DATE_ORDER_DMY;
	return second > 12 ? DATE_ORDER_MDY : DATE_ORDER_AUTO;
}

static char *day_in_iso(const char *const *parts, enum date_order stated, GError **error)
{
	enum part year = FIRST, month = SECOND, day = THIRD;

	if (strlen(parts[FIRST]) != 4 || g_ascii_isalpha(parts[FIRST][0])) {
		enum date_order order = order_of(parts, stated);

		if (strlen(parts[THIRD]) != 4 || order == DATE_ORDER_AUTO) {
			tg_fail(error, TG_ERROR_INVALID, "can be read in two ways; %s",
				strlen(parts[THIRD]) != 4 ? "write the year with four digits"
							  : "set date_order to dmy or mdy");
			return NULL;
		}
		year = THIRD;
		month = order == DATE_ORDER_DMY ? SECOND : FIRST;
		day = order == DATE_ORDER_DMY ? FIRST : SECOND;
	}
	return g_strdup_printf("%s-%02d-%02d", parts[year], month_of(parts[month]),
			       number_of(parts[day]));
}

static char *time_in_iso(const char *const *parts)
{
	int hour = number_of(parts[HOUR]);
	char half = g_ascii_toupper(parts[HALF_DAY][0]);

	if (half != '\0' && hour <= 12)
		hour = hour % 12 + (half == 'P' ? 12 : 0);
	return g_strdup_printf("%02d:%02d:%s%s", hour, number_of(parts[MINUTE]),
			       parts[SECONDS][0] != '\0' ? parts[SECONDS] : "00",
			       parts[OFFSET][0] != '\0' ? parts[OFFSET] : "Z");
}

static json_t *not_a_date(GError **error)
{
	tg_fail(error, TG_ERROR_INVALID, "is not a date; write it like 2024-12-31");
	return NULL;
}

json_t *written_date_parse(const char *text, enum date_order order, GError **error)
{
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(date_pattern(), text, 0, &match))
		return not_a_date(error);

	g_auto(GStrv) found = g_match_info_fetch_all(match);
	const char *parts[PART_COUNT];

	for (size_t i = 0, count = g_strv_length(found); i < PART_COUNT; i++)
		parts[i] = i < count ? found[i] : "";

	g_autofree char *day = day_in_iso(parts, order, error);

	if (day == NULL)
		return NULL;

	g_autofree char *time = time_in_iso(parts);
	g_autofree char *iso = g_strconcat(day, "T", time, NULL);
	g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(iso, NULL);
	json_t *date = moment ? document_time(g_date_time_to_unix(moment) * G_USEC_PER_SEC) : NULL;

	return date ?: not_a_date(error);
}
