#include "solvers/grid/pack.h"

#include <immintrin.h>

typedef struct packer {
    __m256i open, closed;
    __m256i known; /* stays all ones while every character is one of the two */
} packer;

static inline uint64_t pack_32(packer *state, const char *text) {
    __m256i characters = _mm256_loadu_si256((const __m256i *)text);
    __m256i is_open = _mm256_cmpeq_epi8(characters, state->open);
    __m256i is_closed = _mm256_cmpeq_epi8(characters, state->closed);
    state->known = _mm256_and_si256(state->known, _mm256_or_si256(is_open, is_closed));
    return (uint32_t)_mm256_movemask_epi8(is_open);
}

bool pack_row_avx2(const char *text, size_t count, char open, char closed, uint64_t *words) {
    if (count < 32) {
        return pack_row_portable(text, count, open, closed, words);
    }
    packer state = {_mm256_set1_epi8(open), _mm256_set1_epi8(closed), _mm256_set1_epi8(-1)};
    const char *end = text + count;
    for (; end - text >= 64; text += 64) {
        uint64_t low = pack_32(&state, text);
        *words++ = low | pack_32(&state, text + 32) << 32;
    }
    /* The last load ends with the row, overlapping the one before instead of reading past it. */
    size_t left = (size_t)(end - text);
    if (left > 32) {
        uint64_t low = pack_32(&state, text);
        *words = low | pack_32(&state, end - 32) << (left - 32);
    } else if (left > 0) {
        *words = pack_32(&state, end - 32) >> (32 - left);
    }
    return _mm256_movemask_epi8(state.known) == -1;
}
