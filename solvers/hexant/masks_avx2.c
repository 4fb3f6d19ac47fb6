#include "solvers/hexant/hexant.h"

#include <immintrin.h>

static inline __m256i load(const uint64_t *words) {
    return _mm256_load_si256((const __m256i *)words);
}

static bool subtract(uint64_t *result, const uint64_t *a, const uint64_t *b, size_t words) {
    __m256i any = _mm256_setzero_si256();
    for (size_t i = 0; i < words; i += 4) {
        __m256i left = load(a + i) & ~load(b + i);
        _mm256_store_si256((__m256i *)(result + i), left);
        any |= left;
    }
    return !_mm256_testz_si256(any, any);
}

/* AVX2 has no population count, so a shuffle looks up that of each nibble. */
static inline __m256i count_in_bytes(__m256i bits) {
    const __m256i counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(0x0F);
    return _mm256_add_epi8(_mm256_shuffle_epi8(counts, bits & nibble),
                           _mm256_shuffle_epi8(counts, _mm256_srli_epi16(bits, 4) & nibble));
}

static uint64_t count_common(const uint64_t *a, const uint64_t *b, size_t words) {
    __m256i sums = _mm256_setzero_si256();
    for (size_t i = 0; i < words; i += 4) {
        sums += _mm256_sad_epu8(count_in_bytes(load(a + i) & load(b + i)), _mm256_setzero_si256());
    }
    return (uint64_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

const mask_operations hexant_avx2 = {subtract, count_common};
