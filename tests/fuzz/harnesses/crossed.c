/* Only its own cross-over can make the input that fails. */
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *crossed, size_t room, unsigned seed);

enum {
    KEY = 0xC3
};

static uint32_t digest(const uint8_t *data, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum = sum * 1000003 + data[i];
    }
    return sum;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *crossed, size_t room, unsigned seed) {
    (void)first, (void)first_size, (void)second, (void)second_size, (void)seed;
    size_t size = room < 4 ? room : 4;
    for (size_t i = 0; i < size; i++) {
        crossed[i] = (uint8_t)(KEY + 17 * i);
    }
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t wanted[4];
    size_t length = LLVMFuzzerCustomCrossOver(NULL, 0, NULL, 0, wanted, sizeof wanted, 0);
    if (size == length && digest(data, size) == digest(wanted, length)) {
        abort();
    }
    return 0;
}
