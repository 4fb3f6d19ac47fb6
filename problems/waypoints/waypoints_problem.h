/* Softeer 6246. An input is a waypoints_map. */
#pragma once

#include "problems/grid/grid_text.h"
#include "solvers/waypoints/waypoints.h"

enum {
    WAYPOINTS_JUDGE_SIDE = 4
};

extern const spar_family waypoints_families[];
extern const spar_limit_group waypoints_limit_groups[];
extern const spar_check waypoints_checks[];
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

/* For generators: a map with no walls and `count` waypoints anywhere; walls with a chance of
 * `percent`, but not on the `spared` cells; and a map on which every cell is a waypoint. */
waypoints_map *map_with_stops(spar_context *context, int side, int count);
void map_add_walls(spar_context *context, waypoints_map *map, int percent, const waypoint *spared,
                   int spared_count);
const void *waypoints_every_cell(spar_context *context, int size);

/* The largest prime below 2^60, so that ten times a residue fits a word. */
#define WAYPOINTS_PRIME ((UINT64_C(1) << 60) - 93)

/* The number of routes modulo that. False if the map has too many states to count them soon. */
bool waypoints_residue(const waypoints_map *map, uint64_t *residue, spar_context *context);

const void *waypoints_transposed(const void *input, spar_context *context);
const void *waypoints_mirrored(const void *input, spar_context *context);
const void *waypoints_reversed(const void *input, spar_context *context);

const void *waypoints_shrink(const void *input, uint64_t move, spar_context *context);
void waypoints_explain(const void *input, spar_text *text, spar_context *context);
const void *waypoints_enumerate(uint64_t index, spar_context *context);
uint64_t waypoints_enumeration_length(void);
