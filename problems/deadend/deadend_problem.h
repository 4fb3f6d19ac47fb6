/* Baekjoon 2823 (COCI, OKRET). */
#pragma once

#include "problems/grid/grid_text.h"
#include "solvers/deadend/deadend.h"

enum {
    DEADEND_JUDGE_LEAST = 3,
    DEADEND_JUDGE_SIDE = 10,
    DEADEND_MAX_SIDE = 10000,
};

typedef struct town {
    small_town packed; /* first, so that a town is also one of these; empty if the town is large */
    const bit_grid *roads;
} town;

extern const grid_format deadend_format;
extern const spar_family deadend_families[];
extern const spar_limit_group deadend_limit_groups[];
extern const spar_solver deadend_references[], deadend_solvers[];

const town *town_of(spar_context *context, const bit_grid *roads);

static inline bool is_small_town(const bit_grid *roads) {
    return roads->rows <= SMALL_TOWN_ROWS && roads->columns <= SMALL_TOWN_COLUMNS;
}

const void *deadend_shrink(const void *input, uint64_t move, spar_context *context);
void deadend_explain(const void *input, spar_text *text, spar_context *context);
const void *deadend_enumerate(uint64_t index, spar_context *context);
uint64_t deadend_enumeration_length(void);
