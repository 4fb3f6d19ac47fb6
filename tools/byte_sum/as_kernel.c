#include "sum.h"

#include <spar/kernel.h>

SPAR_KERNEL(sum, sum_c, SPAR_VARIANT(sum_words, "")) {
    size_t n = spar_length(test, 0, 65536);
    const uint8_t *data = spar_in(test, uint8_t, n);
    SPAR_RESULT(test, sum(data, n));
}
