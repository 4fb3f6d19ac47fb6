/* Kernel tests of the kinds that real libraries need. It is built as C, as C++ and for Arm. */
#include <spar/kernel.h>

#include <string.h>

#if defined(__aarch64__)
#define LEVELS "neon", "dotprod"
#else
#define LEVELS "sse2", "ssse3"
#endif

typedef void put_function(uint8_t *dst, const uint8_t *src, int w);

typedef struct dsp {
    put_function *put[3];
} dsp;

static void put_c(uint8_t *dst, const uint8_t *src, int w) {
    for (int i = 0; i < w; i++) {
        dst[i] = src[i];
    }
}

static void put_low(uint8_t *dst, const uint8_t *src, int w) {
    memcpy(dst, src, (size_t)w);
}

static void put_high(uint8_t *dst, const uint8_t *src, int w) {
    memmove(dst, src, (size_t)w);
}

static void put_wrong(uint8_t *dst, const uint8_t *src, int w) {
    memcpy(dst, src, (size_t)w);
    dst[0] = (uint8_t)(dst[0] + (w == 8));
}

/* No level has the first filter, and the second level inherits the next from the first. */
static dsp dsp_for(int level, put_function *lower) {
    dsp table = {{put_c, level ? lower : put_c, level > 1 ? put_high : put_c}};
    return table;
}

static void put_through(spar_test *test, dsp table) {
    int64_t filter = spar_param(test, "filter", 0, 1, 2);
    int w = (int)spar_param(test, "w", 4, 8, 16);
    if (filter == 2 && w == 4) {
        return;
    }
    const uint8_t *src = spar_in(test, uint8_t, w);
    uint8_t *dst = spar_out(test, uint8_t, w);
    SPAR_CALL(test, SPAR_FUNCTION(test, table.put[filter])(dst, src, w));
}

SPAR_DISPATCHED(put, LEVELS) {
    put_through(test, dsp_for(spar_level(test), put_low));
}

SPAR_DISPATCHED(wrong_put, LEVELS) {
    put_through(test, dsp_for(spar_level(test), put_wrong));
}

SPAR_DISPATCHED(never_chosen, LEVELS) {
    put_through(test, dsp_for(0, put_low));
}

/* The level is global state, as are the scratch bytes. Each level does a hundred times less. */
static int global_level;
static uint8_t scratch[64];

static unsigned sum_by_level(const uint8_t *data, size_t n) {
    for (volatile int spin = global_level ? 0 : 5000; spin > 0; spin = spin - 1) {
    }
    memcpy(scratch, data, n);
    unsigned sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += ((volatile uint8_t *)scratch)[i];
    }
    return sum;
}

SPAR_DISPATCHED(global, LEVELS) {
    global_level = spar_level(test);
    spar_timed_contents(test, "zeros");
    size_t n = spar_length(test, 0, 16);
    const uint8_t *data = spar_in(test, uint8_t, n);
    SPAR_RESULT(test, sum_by_level(data, n));
}

static void fill_c(uint8_t *dst, ptrdiff_t stride, int w, int h) {
    for (int y = 0; y < h; y++) {
        memset(dst + y * stride, y, (size_t)w);
    }
}

static void fill_wide(uint8_t *dst, ptrdiff_t stride, int w, int h) {
    fill_c(dst, stride, w + 3, h);
    dst[(stride < 0 ? (h - 1) * stride : 0) - 1] = 0;
}

static void fill_spotted(uint8_t *dst, ptrdiff_t stride, int w, int h) {
    fill_c(dst, stride, w, h);
    if (w > 2 && h > 1) {
        dst[stride + 2] = 9;
    }
}

#define FILL_TEST(name, variant, before, after)                                                    \
    SPAR_KERNEL(name, fill_c, SPAR_VARIANT(variant, "")) {                                         \
        int w = (int)spar_length(test, 1, 20), h = (int)spar_length(test, 1, 4);                   \
        ptrdiff_t stride = spar_choice(test, 32, -32);                                             \
        uint8_t *dst = spar_out(test, uint8_t, w, SPAR_ROWS(h, stride),                            \
                                SPAR_PADDED_BEFORE(before), SPAR_PADDED_ROWS(after));              \
        SPAR_CALL(test, name(dst, stride, w, h));                                                  \
    }

FILL_TEST(padded, fill_wide, 1, 3)
FILL_TEST(too_little_before, fill_wide, 0, 3)
FILL_TEST(too_little_after, fill_wide, 1, 2)
FILL_TEST(spotted, fill_spotted, 0, 0)

static int half_down(const uint8_t *const *rows) {
    int sum = 0;
    for (int i = 0; i < 40; i++) {
        sum += rows[i][0];
    }
    return sum / 4;
}

static int half_up(const uint8_t *const *rows) {
    return half_down(rows) + rows[39][0] % 3;
}

#define ROUNDING_TEST(name, tolerance)                                                             \
    SPAR_KERNEL(name, half_down, SPAR_VARIANT(half_up, "")) {                                      \
        const uint8_t *rows[40];                                                                   \
        for (int i = 0; i < 40; i++) {                                                             \
            rows[i] = spar_in(test, uint8_t, 1);                                                   \
        }                                                                                          \
        spar_tolerance(test, tolerance, 0);                                                        \
        SPAR_RESULT(test, name(rows));                                                             \
    }

ROUNDING_TEST(within_two, 2)
ROUNDING_TEST(within_one, 1)

static int zero(const uint8_t *bytes, const float *floats, size_t n) {
    (void)bytes, (void)floats, (void)n;
    return 0;
}

static int has_two_runs(const uint8_t *bytes, const float *floats, size_t n) {
    (void)floats;
    return n >= 24 && memcmp(bytes, bytes + 1, 11) == 0 &&
           memcmp(bytes + 12, bytes + 13, 11) == 0 && bytes[0] != bytes[12];
}

static int has_period(const uint8_t *bytes, const float *floats, size_t n) {
    (void)floats;
    return n >= 30 && memcmp(bytes, bytes + 3, 27) == 0 && bytes[0] != bytes[1] &&
           bytes[1] != bytes[2];
}

static int has_tiny(const uint8_t *bytes, const float *floats, size_t n) {
    (void)bytes;
    return n > 0 && floats[0] > 1e-30F && floats[0] < 1e-25F;
}

SPAR_KERNEL(contents, zero, SPAR_VARIANT(has_two_runs, ""), SPAR_VARIANT(has_period, ""),
            SPAR_VARIANT(has_tiny, "")) {
    size_t n = spar_length(test, 0, 64);
    const uint8_t *bytes = spar_in(test, uint8_t, n);
    const float *floats = spar_in(test, float, n);
    SPAR_RESULT(test, contents(bytes, floats, n));
}

static __complex__ float turn(const __complex__ float *z) {
    return *z;
}

static __complex__ float turn_nearly(const __complex__ float *z) {
    return *z * 1.0001F;
}

#define COMPLEX_TEST(name, tolerance)                                                              \
    SPAR_KERNEL(name, turn, SPAR_VARIANT(turn_nearly, "")) {                                       \
        const __complex__ float *z = spar_in(test, __complex__ float, 1);                          \
        spar_tolerance(test, tolerance, 0);                                                        \
        SPAR_RESULT(test, name(z));                                                                \
    }

COMPLEX_TEST(complex_near, 1e-3)
COMPLEX_TEST(complex_far, 1e-6)
