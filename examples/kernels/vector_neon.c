#include "kernels.h"

#include <arm_neon.h>
#include <string.h>

/* A vector adds its bytes to `low`. To `high` it adds them weighted from 16 down to 1, and 16 times
 * the `low` that it began with. A block is short enough for no lane to overflow. */
uint32_t adler_neon(uint32_t sum, const uint8_t *data, size_t length) {
    const uint8x16_t weights = {16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    uint64_t low = sum & 0xFFFF;
    uint64_t high = sum >> 16;
    while (length >= 16) {
        size_t block = length < 32768 ? length / 16 * 16 : 32768;
        uint32x4_t bytes_so_far = vdupq_n_u32(0);
        uint32x4_t earlier = bytes_so_far;
        uint32x4_t weighted = bytes_so_far;
        for (size_t at = 0; at < block; at += 16) {
            uint8x16_t bytes = vld1q_u8(data + at);
            earlier += bytes_so_far;
            bytes_so_far = vpadalq_u16(bytes_so_far, vpaddlq_u8(bytes));
            weighted = vpadalq_u16(
                weighted,
                vmlal_high_u8(vmull_u8(vget_low_u8(bytes), vget_low_u8(weights)), bytes, weights));
        }
        high = (high + block * low + 16 * vaddlvq_u32(earlier) + vaddlvq_u32(weighted)) %
               ADLER_MODULUS;
        low = (low + vaddlvq_u32(bytes_so_far)) % ADLER_MODULUS;
        data += block;
        length -= block;
    }
    return adler_c((uint32_t)(high << 16 | low), data, length);
}

size_t encode_neon(char *text, const uint8_t *data, size_t length) {
    const uint8x16x4_t letters = vld1q_u8_x4((const uint8_t *)BASE64_LETTERS);
    size_t at = 0;
    for (; at + 48 <= length; at += 48) {
        uint8x16x3_t in = vld3q_u8(data + at);
        uint8x16x4_t out = {{in.val[0] >> 2, in.val[0] << 4 | in.val[1] >> 4,
                             in.val[1] << 2 | in.val[2] >> 6, in.val[2]}};
        for (size_t i = 0; i < 4; i++) {
            out.val[i] = vqtbl4q_u8(letters, out.val[i] & 63);
        }
        vst4q_u8((uint8_t *)text + at / 3 * 4, out);
    }
    return at / 3 * 4 + encode_c(text + at / 3 * 4, data + at, length - at);
}

static uint8x16_t at_least(uint8x16_t bytes, uint8_t bound) {
    return vcgeq_u8(bytes, vdupq_n_u8(bound));
}

static uint8x16_t equal(uint8x16_t bytes, uint8_t value) {
    return vceqq_u8(bytes, vdupq_n_u8(value));
}

/* For letters from `first` to `last`, what turns them into their values; for others, 0. */
static uint8x16_t shift_within(uint8x16_t letters, uint8_t first, uint8_t last, int first_value) {
    return at_least(letters, first) & vcleq_u8(letters, vdupq_n_u8(last)) &
           vdupq_n_u8((uint8_t)(first_value - first));
}

/* The last four letters may be padding, so they are left to the plain version. */
ptrdiff_t decode_neon(uint8_t *data, const char *text, size_t length) {
    size_t at = 0;
    for (; at + 68 <= length; at += 64) {
        uint8x16x4_t in = vld4q_u8((const uint8_t *)text + at);
        for (size_t i = 0; i < 4; i++) {
            uint8x16_t letters = in.val[i];
            uint8x16_t shifts =
                shift_within(letters, 'A', 'Z', 0) | shift_within(letters, 'a', 'z', 26) |
                shift_within(letters, '0', '9', 52) | shift_within(letters, '+', '+', 62) |
                shift_within(letters, '/', '/', 63);
            if (vminvq_u8(shifts) == 0) {
                return -1;
            }
            in.val[i] += shifts;
        }
        uint8x16x3_t out = {{in.val[0] << 2 | in.val[1] >> 4, in.val[1] << 4 | in.val[2] >> 2,
                             in.val[2] << 6 | in.val[3]}};
        vst3q_u8(data + at / 4 * 3, out);
    }
    ptrdiff_t rest = decode_c(data + at / 4 * 3, text + at, length - at);
    return rest < 0 ? -1 : (ptrdiff_t)(at / 4 * 3) + rest;
}

/* The bytes of `own` that break a rule, judged with the three before each. */
static uint8x16_t utf8_errors(uint8x16_t earlier, uint8x16_t own) {
    uint8x16_t before = vextq_u8(earlier, own, 15);
    uint8x16_t must_continue = at_least(before, 0xC0) | at_least(vextq_u8(earlier, own, 14), 0xE0) |
                               at_least(vextq_u8(earlier, own, 13), 0xF0);
    uint8x16_t from_90 = at_least(own, 0x90);
    uint8x16_t from_a0 = at_least(own, 0xA0);
    return (must_continue ^ equal(own & 0xC0, 0x80)) | equal(own & 0xFE, 0xC0) |
           at_least(own, 0xF5) | (equal(before, 0xE0) & ~from_a0) |
           (equal(before, 0xED) & from_a0) | (equal(before, 0xF0) & ~from_90) |
           (equal(before, 0xF4) & from_90);
}

/* The last vector is filled up with zeros, which show a character that is cut off. */
bool is_utf8_neon(const uint8_t *text, size_t length) {
    uint8x16_t earlier = vdupq_n_u8(0);
    uint8x16_t errors = earlier;
    size_t at = 0;
    for (; at + 16 <= length; at += 16) {
        uint8x16_t own = vld1q_u8(text + at);
        errors |= utf8_errors(earlier, own);
        earlier = own;
    }
    uint8_t padded[16] = {0};
    memcpy(padded, text + at, length - at);
    return vmaxvq_u8(errors | utf8_errors(earlier, vld1q_u8(padded))) == 0;
}

float dot_neon(const float *a, const float *b, size_t count) {
    float32x4_t even = vdupq_n_f32(0);
    float32x4_t odd = even;
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        even = vfmaq_f32(even, vld1q_f32(a + at), vld1q_f32(b + at));
        odd = vfmaq_f32(odd, vld1q_f32(a + at + 4), vld1q_f32(b + at + 4));
    }
    return vaddvq_f32(even + odd) + dot_c(a + at, b + at, count - at);
}

static uint16x8_t blur_row(const uint8_t *pixels) {
    return vaddl_u8(vld1_u8(pixels), vld1_u8(pixels + 2)) + vshll_n_u8(vld1_u8(pixels + 1), 1);
}

void blur_neon(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride, size_t width,
               size_t height) {
    size_t whole = width / 8 * 8;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < whole; x += 8) {
            const uint8_t *top = from + y * from_stride + x;
            uint16x8_t sums =
                blur_row(top) + 2 * blur_row(top + from_stride) + blur_row(top + 2 * from_stride);
            vst1_u8(to + y * to_stride + x, vrshrn_n_u16(sums, 4));
        }
    }
    blur_c(to + whole, to_stride, from + whole, from_stride, width - whole, height);
}
