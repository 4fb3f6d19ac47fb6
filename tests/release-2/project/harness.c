#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 2 && data[0] == 'x') {
        volatile uint8_t past_the_end = data[size];
        (void)past_the_end;
    }
    return 0;
}
