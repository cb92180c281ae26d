#pragma once

#include "tree/volume.h"

/* Watches a folder and all below it through inotify, as the watch of struct volume_kind. */
bool notify_run(const char *top, notice_fn noticed, void *data, GError **error);
