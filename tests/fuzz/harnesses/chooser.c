/* A sound harness that has next to nothing to explore. */
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t choose(size_t size, size_t other);

size_t chosen;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    chosen = size > 0 ? choose(size, data[0]) : 0;
    return 0;
}

__attribute__((noinline)) size_t choose(size_t size, size_t other) {
    return other > 'a' ? size ^ 77 : other | 5;
}
