#include "solvers/hexant/hexant.h"
#include "solvers/popcount.h"

static bool subtract(uint64_t *result, const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t any = 0;
    for (size_t i = 0; i < words; i++) {
        result[i] = a[i] & ~b[i];
        any |= result[i];
    }
    return any != 0;
}

static uint64_t count_common(const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t count = 0;
    for (size_t i = 0; i < words; i++) {
        count += popcount_portable(a[i] & b[i]);
    }
    return count;
}

const mask_operations hexant_portable = {subtract, count_common};
