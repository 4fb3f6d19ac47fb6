#include "base/draws.h"

#include "base/heap.h"

#include <time.h>
#include <unistd.h>

static const uint64_t GOLDEN_GAMMA = 0x9E3779B97F4A7C15;

/* SplitMix64's output function: seeding is free, which matters with a new seed for every case. */
static uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

uint64_t seed_for(uint64_t seed, uint64_t index) {
    return scramble(scramble(seed) + (index + 1) * GOLDEN_GAMMA);
}

uint64_t seed_fresh(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t nanoseconds = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return seed_for(nanoseconds, (uint64_t)getpid()) >> 32;
}

draw_source draws_from_seed(uint64_t seed) {
    return (draw_source){.kind = DRAW_SEED, .state = seed};
}

draw_source draws_from_bytes(const uint8_t *bytes, size_t length) {
    return (draw_source){.kind = DRAW_BYTES, .bytes = bytes, .left = length};
}

draw_source draws_from_tape(const draw_tape *tape, size_t zeros, uint64_t seed) {
    return (draw_source){DRAW_TAPE, seed, .values = tape->values, .left = tape->count,
                         .zeros = zeros};
}

static uint64_t next_from_seed(draw_source *source, uint64_t most) {
    source->state += GOLDEN_GAMMA;
    unsigned __int128 bits = scramble(source->state);
    return (uint64_t)((bits * most + bits) >> 64);
}

/* As few bytes as the range needs, so that changing one byte changes one choice. */
static uint64_t next_from_bytes(draw_source *source, uint64_t most) {
    uint64_t value = 0;
    for (uint64_t rest = most; rest > 0 && source->left > 0; rest >>= 8, source->left--) {
        value = value << 8 | *source->bytes++;
    }
    return value <= most ? value : value % (most + 1);
}

static uint64_t next_from_tape(draw_source *source, uint64_t most) {
    if (source->left == 0 && source->zeros == 0) {
        return next_from_seed(source, most);
    }
    if (source->left == 0) {
        source->zeros--;
        return 0;
    }
    source->left--;
    uint64_t value = *source->values++;
    return value < most ? value : most;
}

uint64_t draws_next(draw_source *source, uint64_t most) {
    uint64_t value = source->kind == DRAW_SEED    ? next_from_seed(source, most)
                     : source->kind == DRAW_BYTES ? next_from_bytes(source, most)
                                                  : next_from_tape(source, most);
    draw_tape *tape = source->recording;
    if (tape) {
        tape->values = heap_grow(tape->values, tape->count, sizeof *tape->values);
        tape->values[tape->count++] = value;
    }
    return value;
}
