/* Steps to the right, for a whole word of cells. */
#pragma once

#include <stdint.h>

/* Spreads `seeds` to the right through `open`, of which they are part. The obvious code is a loop
 * of `seeds |= seeds << 1 & open`. The addition does it at once: a seed's carry runs along its
 * stretch of open cells, and flips each of them. */
static inline uint64_t run_right(uint64_t seeds, uint64_t open) {
    return (((seeds + open) ^ open) & open) | seeds;
}
