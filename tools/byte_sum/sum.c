#include "sum.h"

#include <string.h>

uint32_t sum_c(const uint8_t *data, size_t length) {
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        sum += data[i];
    }
    return sum;
}

/* Neighbouring bytes are added in pairs, and the four pairs by one multiplication. */
uint32_t sum_words(const uint8_t *data, size_t length) {
    const uint64_t even = 0x00FF00FF00FF00FF;
    uint32_t sum = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        sum += (uint32_t)(((word & even) + (word >> 8 & even)) * 0x0001000100010001 >> 48);
    }
    return sum + sum_c(data + at, length - at);
}
