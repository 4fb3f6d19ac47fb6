#include "runtime/subject/arrangements.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCRUBBED_STACK = 1 << 15,
    SCRUBBED_HEAP = 1 << 16, /* below the size that glibc takes straight from the system */
    SMALL_BLOCK_STEP = 16,   /* glibc keeps a list of free blocks for each such size... */
    SMALL_BLOCK_SIZES = 64,  /* ...up to this many */
    WEIGHT_OF_ONE = 1 << 12,
};

const uint16_t batch_sizes[] = {1,  2,  3,  4,  5,  7,  8,   9,   15,  16,  17, 31,
                                32, 33, 37, 63, 64, 65, 127, 128, 129, 255, 256};
const size_t batch_size_count = COUNT_OF(batch_sizes);

const uint8_t poisons[POISON_COUNT] = {0xA5, 0xFF, 0x00};

const uint8_t thread_counts[THREAD_COUNTS] = {2, 3, 8};

uint16_t batch_size_for(uint64_t hash) {
    return batch_sizes[hash % batch_size_count];
}

static uint64_t weight_of(uint16_t batch_size) {
    return (uint64_t)WEIGHT_OF_ONE / batch_size;
}

uint16_t cheap_batch_size_for(uint64_t hash) {
    uint64_t total = 0;
    for (size_t i = 0; i < batch_size_count; i++) {
        total += weight_of(batch_sizes[i]);
    }
    const uint16_t *size = batch_sizes;
    for (uint64_t left = hash % total; left >= weight_of(*size); size++) {
        left -= weight_of(*size);
    }
    return *size;
}

/* Nothing reads these bytes, so the compiler must be told that something might. */
static void fill(void *block, uint8_t poison, size_t bytes) {
    memset(block, poison, bytes);
    __asm__ volatile("" : : "r"(block) : "memory");
}

static __attribute__((noinline)) void scrub_stack(uint8_t poison) {
    char below[SCRUBBED_STACK];
    fill(below, poison, sizeof below);
}

static void scrub_block(uint8_t poison, size_t bytes) {
    void *block = heap_checked(malloc(bytes));
    fill(block, poison, bytes);
    free(block);
}

void scrub_memory(uint8_t poison) {
    for (size_t size = 1; size <= SMALL_BLOCK_SIZES; size++) {
        scrub_block(poison, size * SMALL_BLOCK_STEP + SMALL_BLOCK_STEP / 2);
    }
    scrub_block(poison, SCRUBBED_HEAP);
    scrub_stack(poison);
}
