#pragma once

#include <glib.h>
#include <stdint.h>

/* Turns a self-relative descriptor (MS-DTYP 2.4.6) into the text that descriptor.h reads. */
char *binary_descriptor_to_text(const uint8_t *bytes, size_t length, GError **error);
