#include "kind.h"

#include "import/import.h"
#include "records/intake.h"
#include "settings.h"

static bool claims(struct tg_section *section)
{
	return tg_section_has(section, "dih_config");
}

static bool configure(struct source_settings *source, struct tg_config *config, GError **error)
{
	struct sql_settings *settings = source->own;
	g_autoptr(GError) cause = NULL;
	/* Each import reads the file anew. This only has a fault show at the start. */
	g_autoptr(dih_config) file = sql_settings_load(settings, &cause);

	if (file == NULL)
		return tg_section_fail(source->section, "dih_config", error, "%s", cause->message);
	return records_configure(&settings->records, config, error);
}

static void clear(struct source_settings *source)
{
	records_clear(&((struct sql_settings *)source->own)->records);
}

const struct source_kind sql_kind = {
	.name = "sql",
	.claims = claims,
	.table = sql_settings_table,
	.settings_size = sizeof(struct sql_settings),
	.configure = configure,
	.clear = clear,
	.scan = import_scan,
	.sweeps = true,
	.path_of_key = intake_path_of_key,
	.key_of_path = intake_key_of_path,
};
