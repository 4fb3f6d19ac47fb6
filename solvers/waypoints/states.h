/* The states of the frontier programme, each with the number of ways to reach it. */
#pragma once

#include "solvers/workspace.h"

typedef unsigned __int128 uint128;

typedef struct state {
    uint128 plugs;
    uint128 ways; /* modulo 2^128, which is exact for a final count that fits */
} state;

typedef struct state_list {
    state *items;
    size_t count, capacity;
} state_list;

/* Finds a state in a list by its plugs: open addressing over positions, counted from 1. */
typedef struct state_finder {
    uint32_t *slots;
    size_t capacity;
    unsigned bits;
} state_finder;

void state_list_grow(state_list *list, const workspace *space);

/* Empties the finder, with room for `count` states. */
void state_finder_reset(state_finder *finder, size_t count, const workspace *space);

/* For a state that is known not to be in the list, and will not be looked for. */
static inline void state_append(state_list *list, state added, const workspace *space) {
    if (list->count == list->capacity) {
        state_list_grow(list, space);
    }
    list->items[list->count++] = added;
}

static inline void state_merge(state_list *list, state_finder *finder, state added,
                               const workspace *space) {
    uint64_t mixed = (uint64_t)added.plugs + (uint64_t)(added.plugs >> 64) * 0xD6E8FEB86659FD93;
    size_t slot = (mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15 >> (64 - finder->bits);
    for (; finder->slots[slot]; slot = (slot + 1) & (((size_t)1 << finder->bits) - 1)) {
        state *known = &list->items[finder->slots[slot] - 1];
        if (known->plugs == added.plugs) {
            known->ways += added.ways;
            return;
        }
    }
    state_append(list, added, space);
    finder->slots[slot] = (uint32_t)list->count;
}
