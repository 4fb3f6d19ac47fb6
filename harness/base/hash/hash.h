/* XXH3, whose values are the same on every machine. */
#pragma once

#include "base/units.h"

#include <stddef.h>

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);
uint64_t hash_string(const char *string, uint64_t seed);

/* Sixteen hexadecimal digits. */
label format_hash(uint64_t hash);
