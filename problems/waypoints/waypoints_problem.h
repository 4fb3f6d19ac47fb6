/* Softeer 6246. An input is a waypoints_map. */
#pragma once

#include "problems/grid/grid_text.h"
#include "solvers/waypoints/waypoints.h"

enum {
    WAYPOINTS_JUDGE_SIDE = 4
};

extern const spar_family waypoints_families[];
extern const spar_solver waypoints_references[], waypoints_solvers[];

/* With no walls and no waypoints yet. */
waypoints_map *map_new(spar_context *context, int side);
waypoints_map *map_copy(spar_context *context, const waypoints_map *map);

static inline bool map_is_open(const waypoints_map *map, int row, int column) {
    return map->open[row] >> column & 1;
}

static inline void map_set(waypoints_map *map, int row, int column, bool open) {
    map->open[row] = (uint16_t)((map->open[row] & ~(1U << column)) | (unsigned)open << column);
}

/* Which waypoint is on this cell, or -1. */
int map_stop_at(const waypoints_map *map, int row, int column);

static inline void map_add_stop(waypoints_map *map, int row, int column) {
    map->stops[map->count++] = (waypoint){(uint8_t)row, (uint8_t)column};
}

const void *waypoints_transposed(const void *input, spar_context *context);
const void *waypoints_mirrored(const void *input, spar_context *context);
const void *waypoints_reversed(const void *input, spar_context *context);

const void *waypoints_shrink(const void *input, uint64_t move, spar_context *context);
void waypoints_explain(const void *input, spar_text *text, spar_context *context);
const void *waypoints_enumerate(uint64_t index, spar_context *context);
uint64_t waypoints_enumeration_length(void);
