/* A harness whose inputs are scrambled, so that only its own mutator can reach
 * the fault. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    PLAIN = 8
};

/* A Feistel network, so that a change to one byte changes them all. */
static uint64_t scramble(uint64_t value, int first_round, int step) {
    uint32_t left = (uint32_t)(value >> 32);
    uint32_t right = (uint32_t)value;
    for (int round = first_round; round >= 0 && round < 4; round += step) {
        uint32_t mixed = left ^ (uint32_t)((right + (uint64_t)round) * 0x9E3779B97F4A7C15 >> 29);
        left = right;
        right = mixed;
    }
    return (uint64_t)right << 32 | left;
}

static void open_up(const uint8_t *data, size_t size, uint8_t *plain) {
    uint64_t value = 0;
    memcpy(&value, data, size < PLAIN ? size : PLAIN);
    value = scramble(value, 3, -1);
    memcpy(plain, &value, PLAIN);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (room < PLAIN || (getenv("FRAIL") && seed % 500 == 0)) {
        abort();
    }
    uint8_t plain[PLAIN];
    open_up(data, size, plain);
    LLVMFuzzerMutate(plain, PLAIN, PLAIN);
    uint64_t value = 0;
    memcpy(&value, plain, PLAIN);
    value = scramble(value, 0, 1);
    memcpy(data, &value, PLAIN);
    return PLAIN;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed) {
    size_t size = seed % 4 ? first_size : second_size;
    size = size < room ? size : room;
    memcpy(out, seed % 4 ? first : second, size);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t plain[PLAIN];
    open_up(data, size, plain);
    if (plain[0] == 'S' && memcmp(plain + 1, "ecret", 5) == 0) {
        abort();
    }
    return 0;
}
