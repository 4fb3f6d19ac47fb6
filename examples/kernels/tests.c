/* spar verify tests.c plain.c vector_*.c *.S */
#include "kernels.h"

#include <spar/kernel.h>

#define VECTORS(name) SPAR_VARIANT(name##_avx2, "avx2,fma"), SPAR_VARIANT(name##_neon, "neon")

SPAR_KERNEL(adler, adler_c, VECTORS(adler)) {
    size_t n = spar_length(test, 0, 65536);
    uint32_t low = (uint32_t)spar_int(test, 0, ADLER_MODULUS - 1);
    uint32_t high = (uint32_t)spar_int(test, 0, ADLER_MODULUS - 1);
    const uint8_t *data = spar_in(test, uint8_t, n);
    SPAR_RESULT(test, adler(high << 16 | low, data, n));
}

SPAR_KERNEL(encode, encode_c, VECTORS(encode)) {
    size_t n = spar_length(test, 0, 65536);
    const uint8_t *data = spar_in(test, uint8_t, n);
    char *text = spar_out(test, char, (n + 2) / 3 * 4);
    SPAR_RESULT(test, encode(text, data, n));
}

SPAR_KERNEL(decode, decode_c, VECTORS(decode)) {
    size_t n = 4 * spar_length(test, 0, 16384);
    char *text = spar_in(test, char, n, SPAR_ALPHABET(BASE64_LETTERS));
    if (n > 0 && spar_sometimes(test)) { /* padding, or a byte that is no letter */
        size_t at = spar_sometimes(test) ? n - 1 : (size_t)spar_int(test, 0, (int64_t)n - 1);
        text[at] = (char)(spar_sometimes(test) ? '=' : spar_int(test, -128, 127));
    }
    uint8_t *data = spar_out(test, uint8_t, n / 4 * 3);
    ptrdiff_t length = SPAR_RESULT(test, decode(data, text, n));
    spar_used(test, data, length < 0 ? 0 : (size_t)length);
}

/* Random bytes are almost never UTF-8. These are the ones at which its rules change. */
#define LEADING_BYTES 0x80, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5
#define LATER_BYTES 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF

SPAR_KERNEL(is_utf8, is_utf8_c, VECTORS(is_utf8)) {
    size_t n = spar_length(test, 0, 65536);
    uint8_t *text = spar_in(test, uint8_t, n, SPAR_RANGE(0, 127));
    for (size_t at = 0; at < n && spar_sometimes(test);) {
        at = (size_t)spar_int(test, (int64_t)at, (int64_t)n - 1);
        text[at++] = (uint8_t)spar_choice(test, LEADING_BYTES);
        for (int64_t more = spar_int(test, 0, 3); more > 0 && at < n; more--) {
            text[at++] = (uint8_t)spar_choice(test, LATER_BYTES);
        }
    }
    SPAR_RESULT(test, is_utf8(text, n));
}

/* Summing in another order moves the result by up to n roundings of a sum that is at most n. */
SPAR_KERNEL(dot, dot_c, VECTORS(dot)) {
    size_t n = spar_length(test, 0, 4096);
    const float *a = spar_in(test, float, n, SPAR_SPECIAL_FLOATS);
    const float *b = spar_in(test, float, n);
    spar_tolerance(test, 0x1p-23 * (double)(n * n), 0);
    SPAR_RESULT(test, dot(a, b, n));
}

SPAR_KERNEL(blur, blur_c, VECTORS(blur)) {
    size_t width = spar_length(test, 1, 1024);
    size_t height = spar_length(test, 1, 8);
    size_t from_stride = width + 2 + (size_t)spar_int(test, 0, 40);
    size_t to_stride = width + (size_t)spar_int(test, 0, 40);
    const uint8_t *from = spar_in(test, uint8_t, width + 2, SPAR_ROWS(height + 2, from_stride));
    uint8_t *to = spar_out(test, uint8_t, width, SPAR_ROWS(height, to_stride));
    SPAR_CALL(test, blur(to, to_stride, from, from_stride, width, height));
}

SPAR_KERNEL(brighten, brighten_c, SPAR_VARIANT(brighten_sse2, "sse2"),
            SPAR_VARIANT(brighten_neon, "neon")) {
    size_t n = spar_length(test, 0, 65536);
    uint8_t amount = (uint8_t)spar_int(test, 0, 255);
    const uint8_t *from = spar_in(test, uint8_t, n);
    uint8_t *to = spar_out(test, uint8_t, n, SPAR_IN_PLACE(from));
    SPAR_CALL(test, brighten(to, from, n, amount));
}
