#include "solvers/grid/pack.h"

#include <string.h>

static const uint64_t EACH_BYTE = 0x0101010101010101;

/* A 1 in each byte of `eight` that equals `character`. Adding 0x7F to the low seven bits of a byte
 * carries into its top bit unless they are all zero. */
static uint64_t bytes_equal(uint64_t eight, char character) {
    uint64_t difference = eight ^ EACH_BYTE * (uint8_t)character;
    uint64_t nonzero = ((difference & EACH_BYTE * 0x7F) + EACH_BYTE * 0x7F) | difference;
    return ~nonzero >> 7 & EACH_BYTE;
}

/* The multiplier shifts byte i's flag to bit 56 + i, and no two products overlap. */
static uint64_t gather_flags(uint64_t flags) {
    return flags * 0x0102040810204080 >> 56;
}

static uint64_t pack_word(const char *text, size_t count, char open, char closed, uint64_t *stray) {
    uint64_t word = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        uint64_t eight = 0;
        memcpy(&eight, text + i, sizeof eight);
        uint64_t is_open = bytes_equal(eight, open);
        *stray |= (is_open | bytes_equal(eight, closed)) ^ EACH_BYTE;
        word |= gather_flags(is_open) << i;
    }
    for (; i < count; i++) {
        *stray |= (text[i] != open) & (text[i] != closed);
        word |= (uint64_t)(text[i] == open) << i;
    }
    return word;
}

bool pack_row_portable(const char *text, size_t count, char open, char closed, uint64_t *words) {
    uint64_t stray = 0;
    for (size_t done = 0; done < count; done += 64) {
        *words++ =
            pack_word(text + done, count - done < 64 ? count - done : 64, open, closed, &stray);
    }
    return stray == 0;
}
