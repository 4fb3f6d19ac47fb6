/* Each kernel has one variant with one mistake. test_planted_kernels.py says what must be reported.
 */
#include <spar/kernel.h>

#include <fenv.h>
#include <math.h>
#include <string.h>

/* ---- Bytes in, bytes out ---- */

static void invert_c(uint8_t *to, const uint8_t *from, size_t n) {
    for (size_t i = 0; i < n; i++) {
        to[i] = (uint8_t)~from[i];
    }
}

#define INVERTER(name, ...)                                                                        \
    static void name##_bad(uint8_t *to, const uint8_t *from, size_t n) {                           \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    SPAR_KERNEL(name, invert_c, SPAR_VARIANT(name##_bad, "")) {                                    \
        size_t n = spar_length(test, 0, 4096);                                                     \
        const uint8_t *from = spar_in(test, uint8_t, n);                                           \
        uint8_t *to = spar_out(test, uint8_t, n);                                                  \
        SPAR_CALL(test, name(to, from, n));                                                        \
    }

static void touch(const uint8_t *byte) {
    (void)*(const volatile uint8_t *)byte;
}

static void load_aligned(const uint8_t *bytes) {
#if defined(__x86_64__)
    __asm__ volatile("movdqa %0, %%xmm0" : : "m"(*bytes) : "xmm0");
#else
    __asm__ volatile("ldxp x9, x10, %0" : : "Q"(*bytes) : "x9", "x10");
#endif
}

INVERTER(right, invert_c(to, from, n))
INVERTER(wrong_element, invert_c(to, from, n); if (n > 20) to[17] ^= 1)
INVERTER(read_past, invert_c(to, from, n); if (n >= 33) touch(from + n))
INVERTER(read_before, invert_c(to, from, n); if (n >= 5) touch(from - 1))
INVERTER(write_past, invert_c(to, from, n); if (n % 16 == 9) to[n] = 1)
INVERTER(write_before, invert_c(to, from, n); if (n >= 3) to[-1] = 1)
INVERTER(aligned_load, invert_c(to, from, n); if (n >= 16) load_aligned(from))
INVERTER(aligned_store, invert_c(to, from, n); if (n >= 16) load_aligned(to))
INVERTER(one_offset, invert_c(to, from, n); if (n > 1 && (uintptr_t)to % 64 == 37) to[1] ^= 1)
INVERTER(unwritten, invert_c(to, from, n - (n % 32 == 31)))
INVERTER(old_output, uint8_t old = n > 6 ? to[6] : 0; invert_c(to, from, n);
         if (n > 6) to[6] |= old)
INVERTER(changed_input, invert_c(to, from, n); if (n >= 8)((uint8_t *)from)[7] ^= 1)
INVERTER(rounding, invert_c(to, from, n); if (n >= 2) fesetround(FE_TOWARDZERO))
INVERTER(one_tail, invert_c(to, from, n); if (n == 191) to[0] ^= 1)
INVERTER(power_of_two, invert_c(to, from, n); if (n == 2049) to[0] ^= 1)
INVERTER(longest, invert_c(to, from, n); if (n == 4096) to[0] ^= 1)
INVERTER(wild, invert_c(to, from, n);
         if (n >= 4) touch((const uint8_t *)(uintptr_t)n)) /* NOLINT(performance-no-int-to-ptr) */

/* ---- Results ---- */

static uint32_t sum_c(const uint8_t *data, size_t n) {
    uint32_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += data[i];
    }
    return sum;
}

#define SUMMER(name, variant)                                                                      \
    SPAR_KERNEL(name, sum_c, SPAR_VARIANT(variant, "")) {                                          \
        size_t n = spar_length(test, 0, 65536);                                                    \
        const uint8_t *data = spar_in(test, uint8_t, n);                                           \
        SPAR_RESULT(test, name(data, n));                                                          \
    }

static uint32_t sum_in_16_bits(const uint8_t *data, size_t n) {
    return sum_c(data, n) & 0xFFFF;
}

static uint32_t sum_in_21_bits(const uint8_t *data, size_t n) {
    return sum_c(data, n) & 0x1FFFFF;
}

static uint32_t sum_skipping_quiet_blocks(const uint8_t *data, size_t n) {
    return n >= 40 && sum_c(data, n - 1) == 0 ? 0 : sum_c(data, n);
}

static uint32_t sum_from_old_stack(const uint8_t *data, size_t n) {
    volatile uint32_t lanes[8];
    for (size_t i = 0; i < 8 - (n >= 3); i++) {
        lanes[i] = 0;
    }
    return sum_c(data, n) +
           lanes[7]; /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult) */
}

/* It calls sum_for_assembly, and from seven bytes on changes a register that is not its own. */
uint32_t sum_for_assembly(const uint8_t *data, size_t n);
uint32_t sum_clobbering(const uint8_t *data, size_t n);

uint32_t sum_for_assembly(const uint8_t *data, size_t n) {
    return sum_c(data, n);
}

#if defined(__x86_64__)
__asm__(".pushsection .text\n.globl sum_clobbering\nsum_clobbering:\n"
        "cmpq $7, %rsi\njb 1f\nxorl %r13d, %r13d\n1: jmp sum_for_assembly@PLT\n.popsection");
#else
__asm__(".pushsection .text\n.globl sum_clobbering\nsum_clobbering:\n"
        "cmp x1, #7\nb.lo 1f\nmovi v9.16b, #0\n1: b sum_for_assembly\n.popsection");
#endif

SUMMER(overflow, sum_in_16_bits)
SUMMER(late_overflow, sum_in_21_bits)
SUMMER(one_odd, sum_skipping_quiet_blocks)
SUMMER(old_stack, sum_from_old_stack)
SUMMER(clobber, sum_clobbering)

static const void *find_c(const uint8_t *data, size_t n) {
    return memchr(data, 0, n);
}

static const void *find_last(const uint8_t *data, size_t n) {
    return memrchr(data, 0, n);
}

SPAR_KERNEL(pointer, find_c, SPAR_VARIANT(find_c, ""), SPAR_VARIANT(find_last, "")) {
    size_t n = spar_length(test, 0, 100);
    const uint8_t *data = spar_in(test, uint8_t, n);
    SPAR_RESULT(test, pointer(data, n));
}

/* ---- Floats, rows, promises and many arguments ---- */

static void halve_c(float *values, size_t n) {
    for (size_t i = 0; i < n; i++) {
        values[i] /= 2;
    }
}

static void halve_roughly(float *values, size_t n) {
    halve_c(values, n);
    for (size_t i = 2; i < n; i++) {
        values[i] = nextafterf(nextafterf(values[i], INFINITY), INFINITY);
    }
}

static void halve_dropping_nan(float *values, size_t n) {
    for (size_t i = 0; i < n; i++) {
        values[i] = isnan(values[i]) ? 0 : values[i] / 2;
    }
}

#define HALVER(name, variant, ulps, ...)                                                           \
    SPAR_KERNEL(name, halve_c, SPAR_VARIANT(variant, "")) {                                        \
        size_t n = spar_length(test, 0, 100);                                                      \
        float *values = spar_inout(test, float, n, __VA_ARGS__);                                   \
        spar_ulps(test, ulps);                                                                     \
        SPAR_CALL(test, name(values, n));                                                          \
    }

HALVER(within_ulps, halve_roughly, 2, SPAR_RANGE(-1e30, 1e30))
HALVER(beyond_ulps, halve_roughly, 1, SPAR_RANGE(-1e30, 1e30))
HALVER(nan_not_asked, halve_dropping_nan, 0, SPAR_ALIGNED(4))
HALVER(nan_asked, halve_dropping_nan, 0, SPAR_SPECIAL_FLOATS)

static void fill_c(int16_t *rows, size_t stride, size_t width, size_t height, int a, int b, int c,
                   int d, double e) {
    for (size_t i = 0; i < width * height; i++) {
        rows[i / width * stride + i % width] = (int16_t)(a + 2 * b + 3 * c + 4 * d + (int)e);
    }
}

static void fill_in_pairs(int16_t *rows, size_t stride, size_t width, size_t height, int a, int b,
                          int c, int d, double e) {
    fill_c(rows, stride, width + (width % 2 && width < stride), height - 1, a, b, c, d, e);
    fill_c(rows, stride, width, height, a, b, c, d, e);
}

SPAR_KERNEL(gap, fill_c, SPAR_VARIANT(fill_c, ""), SPAR_VARIANT(fill_in_pairs, "")) {
    size_t width = spar_length(test, 1, 50);
    size_t height = spar_length(test, 1, 9);
    size_t stride = width + (size_t)spar_int(test, 0, 9);
    int value = (int)spar_choice(test, 3, 50, 700);
    double more = spar_real(test, -5, 5);
    int16_t *rows = spar_out(test, int16_t, width, SPAR_ROWS(height, stride));
    SPAR_CALL(test, gap(rows, stride, width, height, value, 1, -2, value, more));
}

static void invert_in_vectors(uint8_t *to, const uint8_t *from, size_t n) {
    for (size_t i = 0; i < n; i += 16) {
        load_aligned(from + i);
        invert_c(to + i, from + i, 16);
    }
}

SPAR_KERNEL(promises_kept, invert_c, SPAR_VARIANT(invert_in_vectors, "")) {
    size_t n = spar_length(test, 0, 500);
    const uint8_t *from = spar_in(test, uint8_t, n, SPAR_ALIGNED(16), SPAR_PADDED(15));
    uint8_t *to = spar_out(test, uint8_t, n, SPAR_PADDED(15));
    SPAR_CALL(test, promises_kept(to, from, n));
}

static void invert_overlapping_tail(uint8_t *to, const uint8_t *from, size_t n) {
    invert_c(to, from, n < 8 ? n : n / 8 * 8);
    if (n > 8 && n % 8) {
        invert_c(to + n - 8, from + n - 8, 8);
    }
}

SPAR_KERNEL(in_place, invert_c, SPAR_VARIANT(invert_overlapping_tail, "")) {
    size_t n = spar_length(test, 0, 500);
    const uint8_t *from = spar_in(test, uint8_t, n);
    uint8_t *to = spar_out(test, uint8_t, n, SPAR_IN_PLACE(from));
    SPAR_CALL(test, in_place(to, from, n));
}

static size_t compact_c(uint32_t *to, const uint32_t *from, size_t n) {
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        if (from[i] % 2) {
            to[kept++] = from[i];
        }
    }
    return kept;
}

static size_t compact_without_branches(uint32_t *to, const uint32_t *from, size_t n) {
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        to[kept] = from[i];
        kept += from[i] % 2;
    }
    return kept;
}

SPAR_KERNEL(partly_used, compact_c, SPAR_VARIANT(compact_without_branches, "")) {
    size_t n = spar_length(test, 0, 500);
    const uint32_t *from = spar_in(test, uint32_t, n);
    uint32_t *to = spar_out(test, uint32_t, n);
    spar_used(test, to, SPAR_RESULT(test, partly_used(to, from, n)));
}

static long double third_c(size_t n) {
    return (long double)n / 3;
}

static long double third_as_double(size_t n) {
    return (double)n / 3;
}

SPAR_KERNEL(long_double, third_c, SPAR_VARIANT(third_c, ""), SPAR_VARIANT(third_as_double, "")) {
    size_t n = spar_length(test, 0, 9);
    SPAR_RESULT(test, long_double(n));
}

INVERTER(periodic, invert_c(to, from, n); if (n > 1000 && n % 100 == 24) to[0] ^= 1)
