/* Turning a row of text into bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sets bit i of `words` where text[i] is `open`, clears the rest of the last word, and says whether
 * every character was `open` or `closed`. Both are ASCII. Reads exactly `count` characters. */
typedef bool pack_function(const char *text, size_t count, char open, char closed, uint64_t *words);

pack_function pack_row_portable, pack_row_avx2, pack_row_neon;
