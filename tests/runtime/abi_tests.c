/* A test for each function of abi.S. */
#include <spar/kernel.h>

static int pick_c(const uint8_t *data, int index) {
    return data[index];
}

#define PICK_TEST(name, features)                                                                  \
    int pick_##name(const uint8_t *data, int index);                                               \
    SPAR_KERNEL(name, pick_c, SPAR_VARIANT(pick_##name, features)) {                               \
        const uint8_t *data = spar_in(test, uint8_t, 8);                                           \
        int index = (int)spar_int(test, 0, 7);                                                     \
        SPAR_RESULT(test, name(data, index));                                                      \
    }

PICK_TEST(right, "")
PICK_TEST(upper_half, "")
PICK_TEST(callers_stack, "")
PICK_TEST(stale_vector, "")
PICK_TEST(callee_saved, "")
PICK_TEST(crash, "")

#if defined(__x86_64__)
PICK_TEST(direction, "")
PICK_TEST(mmx, "")
PICK_TEST(x87, "")
PICK_TEST(upper_state, "avx2")
PICK_TEST(too_new, "sse2")
#endif
