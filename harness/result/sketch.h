/* Counts distinct hashes in constant memory, to within about 1% (HyperLogLog). Start from {0}. */
#pragma once

#include <stdint.h>

enum {
    SKETCH_BITS = 14,
    SKETCH_REGISTERS = 1 << SKETCH_BITS,
};

/* Each register is the longest run of leading zeros, plus one, among the hashes that chose it. */
typedef struct sketch {
    uint8_t registers[SKETCH_REGISTERS];
} sketch;

/* Threads may share a sketch: once it has warmed up, this almost only reads. */
static inline void sketch_add(sketch *seen, uint64_t hash) {
    uint8_t *chosen = &seen->registers[hash % SKETCH_REGISTERS];
    uint8_t rank = (uint8_t)(__builtin_clzll(hash | SKETCH_REGISTERS) + 1);
    uint8_t known = __atomic_load_n(chosen, __ATOMIC_RELAXED);
    while (known < rank && !__atomic_compare_exchange_n(chosen, &known, rank, 1, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
}

void sketch_merge(sketch *into, const sketch *other);
uint64_t sketch_estimate(const sketch *seen);
