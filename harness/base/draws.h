/* Where a generator's choices come from: a seed, a fuzzer's bytes, or a tape of earlier choices.
 * Bytes that run out give zeros. So does a tape for a while, and then it goes on from a seed, which
 * lets a generator that redraws until two values differ come to an end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each value is a draw's distance from its lower bound. The owner frees `values`. */
typedef struct draw_tape {
    uint64_t *values;
    size_t count;
} draw_tape;

typedef struct draw_source {
    enum {
        DRAW_SEED,
        DRAW_BYTES,
        DRAW_TAPE
    } kind;
    uint64_t state;
    const uint8_t *bytes;
    const uint64_t *values;
    size_t left;          /* bytes or values */
    size_t zeros;         /* to come after a tape's values */
    draw_tape *recording; /* if set, receives every draw */
} draw_source;

draw_source draws_from_seed(uint64_t seed);
draw_source draws_from_bytes(const uint8_t *bytes, size_t length);
draw_source draws_from_tape(const draw_tape *tape, size_t zeros, uint64_t seed);

static const uint64_t GOLDEN_GAMMA = 0x9E3779B97F4A7C15;

/* SplitMix64's output function: seeding is free, which matters with a new seed for every case. */
static inline uint64_t draws_scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

static inline uint64_t draws_next_from_seed(draw_source *source, uint64_t most) {
    source->state += GOLDEN_GAMMA;
    unsigned __int128 bits = draws_scramble(source->state);
    return (uint64_t)((bits * most + bits) >> 64);
}

uint64_t draws_next_in_general(draw_source *source, uint64_t most);

/* A value from 0 to `most`, both included. Generators spend much of their time here. */
static inline uint64_t draws_next(draw_source *source, uint64_t most) {
    return source->kind == DRAW_SEED && !source->recording ? draws_next_from_seed(source, most)
                                                           : draws_next_in_general(source, most);
}

/* An independent seed for item `index` of the run that `seed` names. */
static inline uint64_t seed_for(uint64_t seed, uint64_t index) {
    return draws_scramble(draws_scramble(seed) + (index + 1) * GOLDEN_GAMMA);
}

/* For a run without --seed; short enough to retype. */
uint64_t seed_fresh(void);
