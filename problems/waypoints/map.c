#include "problems/waypoints/waypoints_problem.h"

#include <string.h>

/* Only as long as this side needs, so that thousands of small maps stay in the cache. */
static size_t map_bytes(int side) {
    return offsetof(waypoints_map, stops) + (size_t)(side * side) * sizeof(waypoint);
}

waypoints_map *map_new(spar_context *context, int side) {
    waypoints_map *map = spar_alloc(context, map_bytes(side));
    *map = (waypoints_map){.side = (uint8_t)side};
    for (int row = 0; row < side; row++) {
        map->open[row] = (uint16_t)((1U << side) - 1);
    }
    return map;
}

waypoints_map *map_copy(spar_context *context, const waypoints_map *map) {
    return memcpy(spar_alloc(context, map_bytes(map->side)), map, map_bytes(map->side));
}

int map_stop_at(const waypoints_map *map, int row, int column) {
    for (int i = 0; i < map->count; i++) {
        if (map->stops[i].row == row && map->stops[i].column == column) {
            return i;
        }
    }
    return -1;
}

static waypoint moved(waypoint cell, int side, bool transpose) {
    return transpose ? (waypoint){cell.column, cell.row}
                     : (waypoint){cell.row, (uint8_t)(side - 1 - cell.column)};
}

static const waypoints_map *reflected(const waypoints_map *map, bool transpose,
                                      spar_context *context) {
    waypoints_map *image = map_copy(context, map);
    for (uint8_t row = 0; row < map->side; row++) {
        for (uint8_t column = 0; column < map->side; column++) {
            waypoint to = moved((waypoint){row, column}, map->side, transpose);
            map_set(image, to.row, to.column, map_is_open(map, row, column));
        }
    }
    for (int i = 0; i < map->count; i++) {
        image->stops[i] = moved(map->stops[i], map->side, transpose);
    }
    return image;
}

const void *waypoints_transposed(const void *input, spar_context *context) {
    return reflected(input, true, context);
}

const void *waypoints_mirrored(const void *input, spar_context *context) {
    return reflected(input, false, context);
}

const void *waypoints_reversed(const void *input, spar_context *context) {
    const waypoints_map *map = input;
    waypoints_map *image = map_copy(context, map);
    for (int i = 0; i < map->count; i++) {
        image->stops[i] = map->stops[map->count - 1 - i];
    }
    return image;
}
