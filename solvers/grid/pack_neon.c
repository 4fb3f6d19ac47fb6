#include "solvers/grid/pack.h"

#include <arm_neon.h>

typedef struct packer {
    uint8x16_t open, closed;
    uint8x16_t known; /* stays all ones while every character is one of the two */
} packer;

/* NEON has no movemask: each lane keeps its own bit of a byte, and pairwise adds merge them. */
static inline uint8x16_t weigh_16(packer *state, const char *text) {
    uint8x16_t characters = vld1q_u8((const uint8_t *)text);
    uint8x16_t is_open = vceqq_u8(characters, state->open);
    state->known = vandq_u8(state->known, vorrq_u8(is_open, vceqq_u8(characters, state->closed)));
    return vandq_u8(is_open, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
}

static inline uint64_t pack_64(packer *state, const char *text) {
    uint8x16_t parts[4];
    for (size_t i = 0; i < 4; i++) {
        parts[i] = weigh_16(state, text + 16 * i);
    }
    uint8x16_t nibbles = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)), 0);
}

bool pack_row_neon(const char *text, size_t count, char open, char closed, uint64_t *words) {
    if (count < 64) {
        return pack_row_portable(text, count, open, closed, words);
    }
    packer state = {vdupq_n_u8((uint8_t)open), vdupq_n_u8((uint8_t)closed), vdupq_n_u8(0xFF)};
    const char *end = text + count;
    for (; end - text >= 64; text += 64) {
        *words++ = pack_64(&state, text);
    }
    /* The last load ends with the row, overlapping the one before instead of reading past it. */
    if (text < end) {
        *words = pack_64(&state, end - 64) >> (64 - (end - text));
    }
    return vminvq_u8(state.known) == 0xFF;
}
