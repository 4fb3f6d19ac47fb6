#include "solvers/waypoints/index.h"

typedef struct tracer {
    route_table *table;
    unsigned end;
    unsigned found;
    uint8_t path[INDEX_CELLS];
} tracer;

static unsigned neighbours_of(unsigned cell) {
    unsigned bit = 1U << cell;
    return (bit << INDEX_SIDE | bit >> INDEX_SIDE | (bit << 1 & 0xEEEE) | (bit >> 1 & 0x7777)) &
           0xFFFF;
}

static void record_route(tracer *state, int length) {
    unsigned route = state->found++;
    for (int i = 0; i < length; i++) {
        for (int j = i; j < length; j++) {
            route_set *set = &state->table->passing[state->path[i]][state->path[j]];
            set->words[route / 64] |= (uint64_t)1 << (route % 64);
        }
    }
}

static void trace(tracer *state, unsigned cell, unsigned visited, int length) {
    state->path[length++] = (uint8_t)cell;
    if (cell == state->end) {
        record_route(state, length);
        return;
    }
    visited |= 1U << cell;
    for (unsigned next = neighbours_of(cell) & ~visited; next; next &= next - 1) {
        trace(state, (unsigned)__builtin_ctz(next), visited, length);
    }
}

void route_table_fill(route_table *table, unsigned start, unsigned end) {
    tracer state = {.table = table, .end = end};
    trace(&state, start, 0, 0);
}
