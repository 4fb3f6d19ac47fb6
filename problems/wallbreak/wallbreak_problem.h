/* Baekjoon 2206. An input is a bit_grid whose first and last cells are open. */
#pragma once

#include "problems/grid/grid_text.h"

enum {
    WALLBREAK_JUDGE_SIDE = 1000,
    WALLBREAK_MAX_SIDE = 10000,
    WALLBREAK_ENUMERATED_CELLS = 20,
};

extern const grid_format wallbreak_format;
extern const spar_family wallbreak_families[];
extern const spar_limit_group wallbreak_limit_groups[];
extern const spar_solver wallbreak_references[], wallbreak_solvers[];

static inline bit_grid *with_open_ends(bit_grid *grid) {
    grid_set(grid, 0, 0, true);
    grid_set(grid, grid->rows - 1, grid->columns - 1, true);
    return grid;
}

const void *wallbreak_shrink(const void *input, uint64_t move, spar_context *context);
void wallbreak_explain(const void *input, spar_text *text, spar_context *context);
const void *wallbreak_enumerate(uint64_t index, spar_context *context);
uint64_t wallbreak_enumeration_length(void);
