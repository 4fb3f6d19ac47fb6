/* The search by detours, a word of cells at a time. */
#pragma once

#include "solvers/wallbreak/search.h"

typedef struct word_sweep {
    const bit_grid *grid;
    uint64_t *unbroken, *broken; /* the cells reached; `broken` includes walls stepped into */
    int cleared_rows;            /* of those; the rest are cleared when the sweep gets there */
    /* A row's words are tracked in at most 64 groups of 2^group_shift. */
    unsigned group_shift;
    uint64_t *changed;       /* for each row, the groups that its last update changed */
    int first_row, last_row; /* of those with any */
    int detours;
    int64_t credit; /* in cells: the sweep earns those that it reaches, and pays for each update */
} word_sweep;

word_sweep word_sweep_start(const bit_grid *grid, layers sets, const workspace *space);

/* Adds to the credit, and runs passes until the answer is known or the credit is spent. */
int word_sweep_run(word_sweep *state, int64_t credit);
