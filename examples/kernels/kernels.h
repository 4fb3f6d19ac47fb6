/* Seven kernels, each with a plain version and vector ones. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BASE64_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum {
    ADLER_MODULUS = 65521
};

/* Adler-32, continued from the checksum so far, which at first is 1. */
typedef uint32_t adler_function(uint32_t sum, const uint8_t *data, size_t length);
adler_function adler_c, adler_avx2, adler_neon;

/* Base64 with padding. Both return the length that they wrote; decoding gives -1 for a bad text,
 * whose length must be a multiple of four in any case. */
typedef size_t encode_function(char *text, const uint8_t *data, size_t length);
typedef ptrdiff_t decode_function(uint8_t *data, const char *text, size_t length);
encode_function encode_c, encode_avx2, encode_neon;
decode_function decode_c, decode_avx2, decode_neon;

typedef bool utf8_function(const uint8_t *text, size_t length);
utf8_function is_utf8_c, is_utf8_avx2, is_utf8_neon;

typedef float dot_function(const float *a, const float *b, size_t count);
dot_function dot_c, dot_avx2, dot_neon;

/* A 3 x 3 binomial blur. The source has one more pixel on every side than the result. */
typedef void blur_function(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                           size_t width, size_t height);
blur_function blur_c, blur_avx2, blur_neon;

/* Adds `amount` to each pixel, up to 255. It may work in place. The fast ones are in assembly. */
typedef void brighten_function(uint8_t *to, const uint8_t *from, size_t count, uint8_t amount);
brighten_function brighten_c, brighten_sse2, brighten_neon;
