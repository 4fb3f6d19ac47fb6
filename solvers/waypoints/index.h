/* What the index kernels share. The obvious code would try each route: does it miss every wall, and
 * pass each waypoint after the one before? With a bit a route, each of those is one AND. */
#pragma once

#include "solvers/waypoints/waypoints.h"

void route_table_fill(route_table *table, unsigned start, unsigned end);

static inline unsigned index_cell(waypoint stop) {
    return stop.row * (unsigned)INDEX_SIDE + stop.column;
}

/* A smaller grid is a 4 x 4 one with walls around it. */
static inline unsigned index_walls(const waypoints_map *map) {
    const uint16_t *open = map->open;
    return ~(unsigned)(open[0] | open[1] << 4 | open[2] << 8 | open[3] << 12) & 0xFFFF;
}

static inline const route_table *index_table(route_index *index, const waypoints_map *map) {
    unsigned start = index_cell(map->stops[0]);
    unsigned end = index_cell(map->stops[map->count - 1]);
    if (!index->filled[start][end]) {
        index->filled[start][end] = true;
        route_table_fill(&index->tables[start][end], start, end);
    }
    return &index->tables[start][end];
}

static inline const route_set *routes_on_leg(const route_table *table, const waypoints_map *map,
                                             int leg) {
    return &table->passing[index_cell(map->stops[leg])][index_cell(map->stops[leg + 1])];
}

static inline const route_set *routes_through_first(const route_table *table, unsigned cells) {
    int cell = __builtin_ctz(cells);
    return &table->passing[cell][cell];
}
