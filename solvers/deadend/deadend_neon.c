#include "solvers/deadend/deadend.h"

#include <arm_neon.h>

/* A lane is a row, so the rows above and below are the same load, one lane off. */
static inline uint16x8_t dead_ends_in_eight(const uint16_t *rows) {
    uint16x8_t road = vld1q_u16(rows + 1);
    return DEAD_ENDS(road, vld1q_u16(rows), vld1q_u16(rows + 2), road << 1, road >> 1);
}

void deadend_small_neon(const void *const *towns, size_t count, bool *has_dead_end) {
    for (size_t i = 0; i < count; i++) {
        const uint16_t *rows = ((const small_town *)towns[i])->rows;
        has_dead_end[i] = vmaxvq_u16(dead_ends_in_eight(rows) | dead_ends_in_eight(rows + 8)) != 0;
    }
}

bool deadend_rows_neon(const bit_grid *town, size_t first) {
    for (size_t words = (size_t)town->rows * town->stride; first + 2 <= words; first += 2) {
        const uint64_t *at = town->words + first;
        uint64x2_t road = vld1q_u64(at);
        uint64x2_t left = road << 1 | vld1q_u64(at - 1) >> 63;
        uint64x2_t right = road >> 1 | vld1q_u64(at + 1) << 63;
        uint64x2_t dead_ends = DEAD_ENDS(road, vld1q_u64(at - town->stride),
                                         vld1q_u64(at + town->stride), left, right);
        if (vmaxvq_u32(vreinterpretq_u32_u64(dead_ends)) != 0) {
            return true;
        }
    }
    return deadend_rows_portable(town, first);
}
