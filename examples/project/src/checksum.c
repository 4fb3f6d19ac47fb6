#include "codec.h"

uint64_t checksum(const char *text, size_t length) {
    uint64_t state = 1;
    for (size_t i = 0; i < length; i++) {
        state = (state ^ (uint8_t)text[i]) * 0x9e3779b97f4a7c15;
    }
    return state;
}
