#include "codec.h"

#include <spar/kernel.h>

SPAR_KERNEL(lines, count_lines_plain, SPAR_VARIANT(count_lines, "")) {
    size_t n = spar_length(test, 0, 256);
    const uint8_t *text = spar_in(test, uint8_t, n, SPAR_ALPHABET("0123456789 \n"));
    SPAR_RESULT(test, lines(text, n));
}
