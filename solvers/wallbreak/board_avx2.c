#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    LANES = 8
};

typedef uint32_t lanes __attribute__((vector_size(4 * LANES)));

/* AVX2 moves bytes only within each half, so the other half is first brought alongside. */
static inline lanes lanes_up(lanes rows) {
    __m256i low_half_high = _mm256_permute2x128_si256((__m256i)rows, (__m256i)rows, 0x08);
    return (lanes)_mm256_alignr_epi8((__m256i)rows, low_half_high, 12);
}

static inline lanes lanes_down(lanes rows) {
    __m256i high_half_low = _mm256_permute2x128_si256((__m256i)rows, (__m256i)rows, 0x81);
    return (lanes)_mm256_alignr_epi8(high_half_low, (__m256i)rows, 4);
}

static inline bool any_bit(lanes rows) {
    return !_mm256_testz_si256((__m256i)rows, (__m256i)rows);
}

#include "solvers/wallbreak/board.h"

int wallbreak_board_avx2(const bit_grid *grid) {
    return search_board(grid);
}
