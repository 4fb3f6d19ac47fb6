#include "solvers/hexant/hexant.h"

#include <arm_neon.h>

static bool subtract(uint64_t *result, const uint64_t *a, const uint64_t *b, size_t words) {
    uint64x2_t any = vdupq_n_u64(0);
    for (size_t i = 0; i < words; i += 2) {
        uint64x2_t left = vbicq_u64(vld1q_u64(a + i), vld1q_u64(b + i));
        vst1q_u64(result + i, left);
        any |= left;
    }
    return vmaxvq_u32(vreinterpretq_u32_u64(any)) != 0;
}

static uint64_t count_common(const uint64_t *a, const uint64_t *b, size_t words) {
    uint32x4_t sums = vdupq_n_u32(0);
    for (size_t i = 0; i < words; i += 2) {
        uint8x16_t common = vreinterpretq_u8_u64(vld1q_u64(a + i) & vld1q_u64(b + i));
        sums = vpadalq_u16(sums, vpaddlq_u8(vcntq_u8(common)));
    }
    return vaddvq_u32(sums);
}

const mask_operations hexant_neon = {subtract, count_common};
