#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A loaded configuration file. It owns its sections, and every string read from them. */
struct tg_config;
struct tg_section;

/* Each type names the C type of the field that it fills. */
enum tg_setting_type {
	TG_SETTING_TEXT,     /* const char * */
	TG_SETTING_LIST,     /* const char *const *, NULL-terminated; written with commas */
	TG_SETTING_PATH,     /* const char *, made absolute */
	TG_SETTING_BOOL,     /* bool */
	TG_SETTING_NUMBER,   /* int64_t */
	TG_SETTING_DURATION, /* int64_t, in microseconds; written as 500ms, 10s, 5m, 2h or 1d */
	TG_SETTING_SIZE,     /* int64_t, in bytes; written as 512, 64KB, 100MB or 2GB */
	TG_SETTING_CHOICE,   /* an enum: the index into choices */
	TG_SETTING_GROUP,    /* a struct, filled from the same section by the table in group */
};

/* One key of a section. A table of them ends with { 0 }. */
struct tg_setting {
	const char *key;
	enum tg_setting_type type;
	size_t offset;
	const char *fallback; /* as it would be written; without one an absent key leaves zero */
	bool required;
	int64_t min, max; /* a max of 0 means no bound */
	const char *const *choices;
	const struct tg_setting *group;
	/* Judges a text, a path or each item of a list. Its error says what is expected. */
	bool (*check)(const char *value, GError **error);
	const char *needs; /* a key that must be set whenever this one is */
};

/* A path's check: the file can be read. */
bool tg_config_check_readable(const char *path, GError **error);

/* Starts a table row for the field of the same name as the key. */
#define TG_SETTING(settings, field, kind)                                                          \
	.key = #field, .type = TG_SETTING_##kind, .offset = offsetof(struct settings, field)

/* Every error in this module is TG_ERROR_CONFIG and names the file and the line. */
struct tg_config *tg_config_load(const char *path, GError **error);
void tg_config_free(struct tg_config *config);
typedef struct tg_config tg_config;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_config, tg_config_free)

const char *tg_config_path(const struct tg_config *config);

/* Frees object with the configuration. */
void tg_config_adopt(struct tg_config *config, void *object, GDestroyNotify destroy);

/* Returns the sections of a kind, or all for NULL, in file order. Free the array alone. */
GPtrArray *tg_config_sections(const struct tg_config *config, const char *kind);

/* Returns the section [KIND], which is empty if the file has none. */
struct tg_section *tg_config_section(struct tg_config *config, const char *kind);

const char *tg_section_kind(const struct tg_section *section);
const char *tg_section_name(const struct tg_section *section);
bool tg_section_has(const struct tg_section *section, const char *key);

/* The keys that the file sets, in order, and then NULL. */
const char *tg_section_key(const struct tg_section *section, size_t index);

/* Fills settings. A key that the table lacks is an error. */
bool tg_section_read(struct tg_section *section, const struct tg_setting *table, void *settings,
		     GError **error);

/* The same for another program's section: keys that the table lacks are passed over. */
bool tg_section_peek(struct tg_section *section, const struct tg_setting *table, void *settings,
		     GError **error);

/* Sets an error at the key's line, or the section's if key is NULL or absent. Returns false. */
bool tg_section_fail(const struct tg_section *section, const char *key, GError **error,
		     const char *format, ...) G_GNUC_PRINTF(4, 5);
