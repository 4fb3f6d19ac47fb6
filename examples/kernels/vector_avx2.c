#include "kernels.h"

#include <immintrin.h>
#include <string.h>

static __m256i load(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

static __m256i splat(int byte) {
    return _mm256_set1_epi8((char)byte);
}

static uint64_t sum_of_lanes(__m256i lanes) {
    uint32_t each[8];
    uint64_t sum = 0;
    memcpy(each, &lanes, sizeof each);
    for (size_t i = 0; i < 8; i++) {
        sum += each[i];
    }
    return sum;
}

/* A vector adds its bytes to `low`. To `high` it adds them weighted from 32 down to 1, and 32 times
 * the `low` that it began with. A block is short enough for no lane to overflow. */
uint32_t adler_avx2(uint32_t sum, const uint8_t *data, size_t length) {
    const __m256i weights =
        _mm256_setr_epi8(32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14,
                         13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
    uint64_t low = sum & 0xFFFF;
    uint64_t high = sum >> 16;
    while (length >= 32) {
        size_t block = length < 32768 ? length / 32 * 32 : 32768;
        __m256i bytes_so_far = _mm256_setzero_si256();
        __m256i earlier = bytes_so_far;
        __m256i weighted = bytes_so_far;
        for (size_t at = 0; at < block; at += 32) {
            __m256i bytes = load(data + at);
            earlier = _mm256_add_epi32(earlier, bytes_so_far);
            bytes_so_far = _mm256_add_epi32(bytes_so_far, _mm256_sad_epu8(bytes, splat(0)));
            weighted =
                _mm256_add_epi32(weighted, _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights),
                                                             _mm256_set1_epi16(1)));
        }
        high = (high + block * low + 32 * sum_of_lanes(earlier) + sum_of_lanes(weighted)) %
               ADLER_MODULUS;
        low = (low + sum_of_lanes(bytes_so_far)) % ADLER_MODULUS;
        data += block;
        length -= block;
    }
    return adler_c((uint32_t)(high << 16 | low), data, length);
}

/* Adds `amount` to each byte of `to` whose byte of `tested` is above `bound`. */
static __m256i add_above(__m256i to, __m256i tested, int bound, int amount) {
    return _mm256_add_epi8(
        to, _mm256_and_si256(_mm256_cmpgt_epi8(tested, splat(bound)), splat(amount)));
}

/* The six bits of each lane that start at bit `from`, moved into its byte number `to`. */
static __m256i sextet(__m256i lanes, int from, int to) {
    return _mm256_slli_epi32(
        _mm256_and_si256(_mm256_srli_epi32(lanes, from), _mm256_set1_epi32(63)), 8 * to);
}

/* Each half of a vector takes 12 bytes, but is loaded as 16. */
size_t encode_avx2(char *text, const uint8_t *data, size_t length) {
    const __m256i spread = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1));
    size_t at = 0;
    for (; at + 28 <= length; at += 24) {
        __m256i triples = _mm256_shuffle_epi8(
            _mm256_loadu2_m128i((const void *)(data + at + 12), (const void *)(data + at)), spread);
        __m256i values = sextet(triples, 18, 0) | sextet(triples, 12, 1) | sextet(triples, 6, 2) |
                         sextet(triples, 0, 3);
        __m256i letters = _mm256_add_epi8(values, splat('A'));
        letters = add_above(letters, values, 25, 'a' - 'Z' - 1);
        letters = add_above(letters, values, 51, '0' - 'z' - 1);
        letters = add_above(letters, values, 61, '+' - '9' - 1);
        letters = add_above(letters, values, 62, '/' - '+' - 1);
        _mm256_storeu_si256((void *)(text + at / 3 * 4), letters);
    }
    return at / 3 * 4 + encode_c(text + at / 3 * 4, data + at, length - at);
}

/* For letters from `first` to `last`, what turns them into their values; for others, 0. */
static __m256i shift_within(__m256i letters, char first, char last, int first_value) {
    __m256i within =
        _mm256_cmpgt_epi8(letters, splat(first - 1)) & _mm256_cmpgt_epi8(splat(last + 1), letters);
    return within & splat(first_value - first);
}

/* The last four letters may be padding, so they are left to the plain version. */
ptrdiff_t decode_avx2(uint8_t *data, const char *text, size_t length) {
    const __m256i pack = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    size_t at = 0;
    for (; at + 36 <= length; at += 32) {
        __m256i letters = load(text + at);
        __m256i shifts = shift_within(letters, 'A', 'Z', 0) | shift_within(letters, 'a', 'z', 26) |
                         shift_within(letters, '0', '9', 52) | shift_within(letters, '+', '+', 62) |
                         shift_within(letters, '/', '/', 63);
        if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(shifts, splat(0)))) {
            return -1;
        }
        __m256i pairs =
            _mm256_maddubs_epi16(_mm256_add_epi8(letters, shifts), _mm256_set1_epi16(0x0140));
        __m256i triples =
            _mm256_shuffle_epi8(_mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00011000)), pack);
        triples = _mm256_permutevar8x32_epi32(triples, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
        _mm_storeu_si128((void *)(data + at / 4 * 3), _mm256_castsi256_si128(triples));
        _mm_storel_epi64((void *)(data + at / 4 * 3 + 16), _mm256_extracti128_si256(triples, 1));
    }
    ptrdiff_t rest = decode_c(data + at / 4 * 3, text + at, length - at);
    return rest < 0 ? -1 : (ptrdiff_t)(at / 4 * 3) + rest;
}

static __m256i at_least(__m256i bytes, int bound) {
    return _mm256_cmpeq_epi8(_mm256_max_epu8(bytes, splat(bound)), bytes);
}

static __m256i equal(__m256i bytes, int value) {
    return _mm256_cmpeq_epi8(bytes, splat(value));
}

/* The bytes that break a rule, judged with the three before each. */
static __m256i utf8_errors(const uint8_t *text) {
    __m256i own = load(text);
    __m256i before = load(text - 1);
    __m256i must_continue =
        at_least(before, 0xC0) | at_least(load(text - 2), 0xE0) | at_least(load(text - 3), 0xF0);
    __m256i from_90 = at_least(own, 0x90);
    __m256i from_a0 = at_least(own, 0xA0);
    return (must_continue ^ equal(own & splat(0xC0), 0x80)) | equal(own & splat(0xFE), 0xC0) |
           at_least(own, 0xF5) | (equal(before, 0xE0) & ~from_a0) |
           (equal(before, 0xED) & from_a0) | (equal(before, 0xF0) & ~from_90) |
           (equal(before, 0xF4) & from_90);
}

/* The first and the last vector are copied between zeros, which show a character that is cut off.
 */
bool is_utf8_avx2(const uint8_t *text, size_t length) {
    __m256i errors = splat(0);
    for (size_t at = 0; at <= length; at += 32) {
        if (at > 0 && at + 32 <= length) {
            errors |= utf8_errors(text + at);
            continue;
        }
        uint8_t padded[3 + 32] = {0};
        size_t before = at > 0 ? 3 : 0;
        memcpy(padded + 3 - before, text + at - before,
               before + (length - at < 32 ? length - at : 32));
        errors |= utf8_errors(padded + 3);
    }
    return _mm256_testz_si256(errors, errors);
}

float dot_avx2(const float *a, const float *b, size_t count) {
    __m256 even = _mm256_setzero_ps();
    __m256 odd = even;
    size_t at = 0;
    for (; at + 16 <= count; at += 16) {
        even = _mm256_fmadd_ps(_mm256_loadu_ps(a + at), _mm256_loadu_ps(b + at), even);
        odd = _mm256_fmadd_ps(_mm256_loadu_ps(a + at + 8), _mm256_loadu_ps(b + at + 8), odd);
    }
    even += odd;
    __m128 half = _mm256_castps256_ps128(even) + _mm256_extractf128_ps(even, 1);
    return half[0] + half[1] + half[2] + half[3] + dot_c(a + at, b + at, count - at);
}

static __m256i one_two_one(__m256i first, __m256i middle, __m256i last) {
    return _mm256_add_epi16(_mm256_add_epi16(first, last), _mm256_slli_epi16(middle, 1));
}

static __m256i widened(const uint8_t *pixels) {
    return _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)pixels));
}

static __m256i blur_row(const uint8_t *pixels) {
    return one_two_one(widened(pixels), widened(pixels + 1), widened(pixels + 2));
}

void blur_avx2(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride, size_t width,
               size_t height) {
    size_t whole = width / 16 * 16;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < whole; x += 16) {
            const uint8_t *top = from + y * from_stride + x;
            __m256i sums = one_two_one(blur_row(top), blur_row(top + from_stride),
                                       blur_row(top + 2 * from_stride));
            sums = _mm256_srli_epi16(_mm256_add_epi16(sums, _mm256_set1_epi16(8)), 4);
            _mm_storeu_si128(
                (void *)(to + y * to_stride + x),
                _mm_packus_epi16(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1)));
        }
    }
    blur_c(to + whole, to_stride, from + whole, from_stride, width - whole, height);
}
