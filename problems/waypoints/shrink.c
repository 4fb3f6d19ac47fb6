#include "problems/waypoints/waypoints_problem.h"

#include <string.h>

/* Waypoints on the row or the column go with it. */
static waypoints_map *without_cross(const waypoints_map *map, int gone_row, int gone_column,
                                    spar_context *context) {
    waypoints_map *rest = map_new(context, map->side - 1);
    for (int row = 0; row < rest->side; row++) {
        for (int column = 0; column < rest->side; column++) {
            map_set(rest, row, column,
                    map_is_open(map, row + (row >= gone_row), column + (column >= gone_column)));
        }
    }
    for (int i = 0; i < map->count; i++) {
        waypoint stop = map->stops[i];
        if (stop.row != gone_row && stop.column != gone_column) {
            map_add_stop(rest, stop.row - (stop.row > gone_row),
                         stop.column - (stop.column > gone_column));
        }
    }
    return rest;
}

const void *waypoints_shrink(const void *input, uint64_t move, spar_context *context) {
    const waypoints_map *map = input;
    int cells = map->side * map->side;
    int kind = (int)(move / (uint64_t)cells);
    int cell = (int)(move % (uint64_t)cells);
    int row = cell / map->side;
    int column = cell % map->side;
    if (kind == 0) {
        return without_cross(map, row, column, context);
    }
    waypoints_map *copy = map_copy(context, map);
    if (kind == 1 && cell < map->count) {
        copy->count--;
        memmove(&copy->stops[cell], &map->stops[cell + 1],
                (size_t)(copy->count - cell) * sizeof(waypoint));
    } else if (kind == 2) {
        map_set(copy, row, column, true);
    } else if (kind >= 3 && kind - 3 < map->count) {
        copy->stops[kind - 3] = (waypoint){(uint8_t)row, (uint8_t)column};
    }
    return kind - 3 < map->count ? copy : NULL;
}
