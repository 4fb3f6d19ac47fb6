#include "base/hash/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Compiled in, so that there is no library to load at start-up or to find when cross-compiling. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, length, seed);
}

uint64_t hash_string(const char *string, uint64_t seed) {
    return hash_bytes(string, strlen(string), seed);
}

label format_hash(uint64_t hash) {
    label result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}
