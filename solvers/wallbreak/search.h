/* What the two searches share. */
#pragma once

#include "solvers/wallbreak/wallbreak.h"

/* A bit for each cell, laid out as the grid is from its first guard row on, with a spare word at
 * either end. One is for walks that have broken no wall, and one for all walks. */
typedef struct layers {
    uint64_t *unbroken, *broken;
} layers;

enum {
    SWEEP_GAVE_UP = 0
};

/* Both fill the layers themselves. */
int sweep_search(const bit_grid *grid, layers sets, bool may_give_up, const workspace *space);
int queue_search(const bit_grid *grid, layers sets, const workspace *space);
