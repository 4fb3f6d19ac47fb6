/* The searches behind the solvers. The sweep and the queue can each stop and go on later, so the
 * hybrid can let them take turns. */
#pragma once

#include "solvers/wallbreak/wallbreak.h"

/* A bit for each cell, laid out as the grid is from its first guard row on, with a spare word at
 * either end. One is for walks that have broken no wall, and one for all walks. A search fills them
 * itself. */
typedef struct layers {
    uint64_t *unbroken, *broken;
} layers;

/* In place of an answer. */
enum {
    SEARCH_PAUSED = 0
};

static inline int direct_length(const bit_grid *grid) {
    return grid->rows + grid->columns - 1;
}

/* False says nothing: there may be such a walk outside the band. */
bool band_has_direct_walk(const bit_grid *grid);

/* For a grid with one word a row. True means that there is no walk at all. */
bool has_two_barriers(const bit_grid *grid);
