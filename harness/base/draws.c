#include "base/draws.h"

#include "base/heap.h"

#include <time.h>
#include <unistd.h>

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
        return draws_next_from_seed(source, most);
    }
    if (source->left == 0) {
        source->zeros--;
        return 0;
    }
    source->left--;
    uint64_t value = *source->values++;
    return value < most ? value : most;
}

uint64_t draws_next_in_general(draw_source *source, uint64_t most) {
    uint64_t value = source->kind == DRAW_SEED    ? draws_next_from_seed(source, most)
                     : source->kind == DRAW_BYTES ? next_from_bytes(source, most)
                                                  : next_from_tape(source, most);
    draw_tape *tape = source->recording;
    if (tape) {
        tape->values = heap_grow(tape->values, tape->count, sizeof *tape->values);
        tape->values[tape->count++] = value;
    }
    return value;
}
