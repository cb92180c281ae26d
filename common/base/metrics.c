#include <trimgate/metrics.h>

#define PREFIX "trimgate_"

/* In microseconds. The last bucket has no bound. */
static const int64_t bounds[TG_HISTOGRAM_BUCKETS - 1] = {
	100,	500,	1000,	2500,	 5000,	  10000,    25000,    50000,
	100000, 250000, 500000, 1000000, 2500000, 10000000, 60000000,
};

void tg_metric_begin(GString *page, const char *name, enum tg_metric_type type, const char *help)
{
	static const char *const types[] = {
		[TG_METRIC_COUNTER] = "counter",
		[TG_METRIC_GAUGE] = "gauge",
		[TG_METRIC_HISTOGRAM] = "histogram",
	};

	g_string_append_printf(page, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help,
			       name, types[type]);
}

static void append_label(GString *page, const char *name, const char *value)
{
	g_autoptr(GString) escaped = g_string_new(value);

	g_string_replace(escaped, "\\", "\\\\", 0);
	g_string_replace(escaped, "\"", "\\\"", 0);
	g_string_replace(escaped, "\n", "\\n", 0);
	g_string_append_printf(page, "%s=\"%s\"", name, escaped->str);
}

void tg_metric_sample(GString *page, const char *name, double value, ...)
{
	size_t count = 0;
	va_list labels;

	g_string_append_printf(page, PREFIX "%s", name);
	va_start(labels, value);
	for (const char *label; (label = va_arg(labels, const char *)) != NULL; count++) {
		g_string_append_c(page, count == 0 ? '{' : ',');
		append_label(page, label, va_arg(labels, const char *));
	}
	va_end(labels);
	g_string_append_printf(page, "%s %.15g\n", count > 0 ? "}" : "", value);
}

void tg_metric_write(GString *page, const char *name, enum tg_metric_type type, const char *help,
		     double value)
{
	tg_metric_begin(page, name, type, help);
	tg_metric_sample(page, name, value, NULL);
}

void tg_histogram_observe(struct tg_histogram *histogram, int64_t microseconds)
{
	size_t bucket = 0;

	while (bucket < G_N_ELEMENTS(bounds) && microseconds > bounds[bucket])
		bucket++;
	histogram->counts[bucket]++;
	histogram->microseconds += microseconds;
}

void tg_histogram_add(struct tg_histogram *sum, const struct tg_histogram *part)
{
	for (size_t i = 0; i < TG_HISTOGRAM_BUCKETS; i++)
		sum->counts[i] += part->counts[i];
	sum->microseconds += part->microseconds;
}

void tg_histogram_write(const struct tg_histogram *histogram, GString *page, const char *name,
			const char *help)
{
	g_autofree char *bucket_name = g_strconcat(name, "_bucket", NULL);
	g_autofree char *sum_name = g_strconcat(name, "_sum", NULL);
	g_autofree char *count_name = g_strconcat(name, "_count", NULL);
	uint64_t count = 0;

	tg_metric_begin(page, name, TG_METRIC_HISTOGRAM, help);
	for (size_t i = 0; i < TG_HISTOGRAM_BUCKETS; i++) {
		char bound[G_ASCII_DTOSTR_BUF_SIZE] = "+Inf";

		if (i < G_N_ELEMENTS(bounds))
			g_ascii_formatd(bound, sizeof(bound), "%g", bounds[i] / 1e6);
		count += histogram->counts[i];
		tg_metric_sample(page, bucket_name, count, "le", bound, NULL);
	}
	tg_metric_sample(page, sum_name, histogram->microseconds / 1e6, NULL);
	tg_metric_sample(page, count_name, count, NULL);
}
