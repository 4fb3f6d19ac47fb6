#pragma once

#include <stdint.h>

/* Without the POPCNT instruction the builtin is a library call. This sums the bits in pairs, then
 * nibbles, then bytes, and the multiplication adds the bytes up into the top one. */
static inline uint64_t popcount_portable(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}
