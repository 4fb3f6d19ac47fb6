/* Counts the routes that pass some cells in order and never enter a cell twice. */
#pragma once

#include "solvers/workspace.h"

#include <stdbool.h>

enum {
    WAYPOINTS_MAX_SIDE = 13,
    INDEX_SIDE = 4,
    INDEX_CELLS = INDEX_SIDE * INDEX_SIDE,
};

typedef struct waypoint {
    uint8_t row, column;
} waypoint;

typedef struct waypoints_map {
    uint8_t side, count;
    uint16_t open[WAYPOINTS_MAX_SIDE + 1]; /* a bit a column; zero outside the grid */
    waypoint stops[];
} waypoints_map;

/* A bit for each route between two given cells of the empty 4 x 4 grid. There are at most 184. */
typedef struct route_set {
    uint64_t words[4];
} route_set;

/* Entry [u][v] holds the routes that pass u and later v; entry [v][v], those that pass v. */
typedef struct route_table {
    route_set passing[INDEX_CELLS][INDEX_CELLS];
} route_table;

/* Start from all zeros. A table is filled when its two ends are first asked for. */
typedef struct route_index {
    route_table tables[INDEX_CELLS][INDEX_CELLS];
    bool filled[INDEX_CELLS][INDEX_CELLS];
} route_index;

/* For sides up to 4. */
typedef int waypoints_index_function(const waypoints_map *map, route_index *index);
waypoints_index_function waypoints_index_portable, waypoints_index_avx2, waypoints_index_neon;

/* For any side. Memory grows with the number of waypoints, without a useful bound. */
unsigned __int128 waypoints_frontier(const waypoints_map *map, const workspace *space);
