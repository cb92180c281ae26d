#pragma once

#include <trimgate/domain.h>

bool domain_settings_read(struct tg_section *section, struct tg_domain_settings *settings,
			  GError **error);
