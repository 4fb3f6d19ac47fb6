#include "solvers/deadend/deadend.h"

#include <immintrin.h>

static inline __m256i load(const void *address) {
    return _mm256_loadu_si256(address);
}

static inline bool any(__m256i bits) {
    return !_mm256_testz_si256(bits, bits);
}

/* A lane is a row, so the rows above and below are the same load, one lane off. */
void deadend_small_avx2(const void *const *towns, size_t count, bool *has_dead_end) {
    for (size_t i = 0; i < count; i++) {
        const uint16_t *rows = ((const small_town *)towns[i])->rows;
        __m256i road = load(rows + 1);
        has_dead_end[i] = any(DEAD_ENDS(road, load(rows), load(rows + 2),
                                        _mm256_slli_epi16(road, 1), _mm256_srli_epi16(road, 1)));
    }
}

bool deadend_rows_avx2(const bit_grid *town, size_t first) {
    for (size_t words = (size_t)town->rows * town->stride; first + 4 <= words; first += 4) {
        const uint64_t *at = town->words + first;
        __m256i road = load(at);
        __m256i left = _mm256_slli_epi64(road, 1) | _mm256_srli_epi64(load(at - 1), 63);
        __m256i right = _mm256_srli_epi64(road, 1) | _mm256_slli_epi64(load(at + 1), 63);
        if (any(DEAD_ENDS(road, load(at - town->stride), load(at + town->stride), left, right))) {
            return true;
        }
    }
    return deadend_rows_portable(town, first);
}
