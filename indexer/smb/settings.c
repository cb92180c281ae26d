#include "settings.h"

#include "location.h"

static bool check_url(const char *url, GError **error)
{
	g_autoptr(location) parsed = location_parse(url, error);

	return parsed != NULL;
}

const struct tg_setting smb_settings_table[] = {
	{ TG_SETTING(smb_settings, url, TEXT), .required = true, .check = check_url },
	{ TG_SETTING(smb_settings, user, TEXT), .required = true },
	{ TG_SETTING(smb_settings, password_file, PATH) },
	{ TG_SETTING(smb_settings, keytab, PATH) },
	{ TG_SETTING(smb_settings, timeout, DURATION), .fallback = "30s", .min = G_TIME_SPAN_SECOND,
	  .max = G_TIME_SPAN_HOUR },
	{ 0 },
};

GVariant *smb_settings_pack(const struct smb_settings *settings)
{
	return g_variant_new("(ss^ay^ayx)", settings->url, settings->user,
			     settings->password_file ?: "", settings->keytab ?: "",
			     settings->timeout);
}

struct smb_settings smb_settings_unpack(GVariant *packed)
{
	struct smb_settings settings;

	g_variant_get(packed, "(&s&s^&ay^&ayx)", &settings.url, &settings.user,
		      &settings.password_file, &settings.keytab, &settings.timeout);
	if (settings.password_file[0] == '\0')
		settings.password_file = NULL;
	if (settings.keytab[0] == '\0')
		settings.keytab = NULL;
	return settings;
}
