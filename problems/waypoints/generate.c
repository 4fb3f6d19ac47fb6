#include "problems/waypoints/waypoints_problem.h"

#include "problems/grid/grid_random.h"

enum {
    MOST_CELLS = WAYPOINTS_MAX_SIDE * WAYPOINTS_MAX_SIDE,
    FEW_STOPS = 4,
    /* Past this, a middling number of waypoints has too many states for any solver. */
    MOST_SIDE_FOR_ANY_COUNT = 6,
};

waypoints_map *map_with_stops(spar_context *context, int side, int count) {
    waypoints_map *map = map_new(context, side);
    while (map->count < count) {
        int cell = draw_int(context, 0, side * side - 1);
        while (map_stop_at(map, cell / side, cell % side) >= 0) {
            cell = (cell + 1) % (side * side);
        }
        map_add_stop(map, cell / side, cell % side);
    }
    return map;
}

static waypoints_map *with_few_stops(spar_context *context, int side) {
    return map_with_stops(context, side, draw_int(context, 2, FEW_STOPS));
}

void map_add_walls(spar_context *context, waypoints_map *map, int percent, const waypoint *spared,
                   int spared_count) {
    for (int row = 0; row < map->side; row++) {
        map->open[row] &= (uint16_t)~draw_mask(context, percent);
    }
    for (int i = 0; i < spared_count; i++) {
        map_set(map, spared[i].row, spared[i].column, true);
    }
}

static const void *open_ground(spar_context *context, int size) {
    return with_few_stops(context, size);
}

static const void *walls(spar_context *context, int size) {
    waypoints_map *map = with_few_stops(context, size);
    map_add_walls(context, map, spar_draw(context, 0, 1) ? 25 : 13, map->stops, map->count);
    return map;
}

static const void *corners(spar_context *context, int size) {
    waypoints_map *map = map_new(context, size);
    map_add_stop(map, 0, 0);
    map_add_stop(map, size - 1, size - 1);
    if (!spar_size_is_exact(context)) {
        map_add_walls(context, map, 13, map->stops, map->count);
    }
    return map;
}

static void reverse(waypoint *path, int count) {
    for (int i = 0; i < count / 2; i++) {
        waypoint first = path[i];
        path[i] = path[count - 1 - i];
        path[count - 1 - i] = first;
    }
}

/* A route through every cell. It starts as a snake; then, over and over, its first cell links to a
 * neighbour further along, and the stretch between the two is walked backwards. */
static void draw_full_route(spar_context *context, int side, waypoint *path) {
    int cells = side * side;
    for (int i = 0; i < cells; i++) {
        int row = i / side;
        path[i] = (waypoint){(uint8_t)row, (uint8_t)(row % 2 ? side - 1 - i % side : i % side)};
    }
    for (int move = 0; move < 2 * cells; move++) {
        int choice = draw_int(context, 0, 4);
        int row = path[0].row + way_rows(choice);
        int column = path[0].column + way_columns(choice);
        for (int i = 2; choice < 4 && i < cells; i++) {
            if (path[i].row == row && path[i].column == column) {
                reverse(path, i);
                break;
            }
        }
        reverse(path, choice == 4 ? cells : 0);
    }
}

static int draw_stop_count(spar_context *context, int side, int length) {
    int few = length < FEW_STOPS ? length : FEW_STOPS;
    if (side <= MOST_SIDE_FOR_ANY_COUNT) {
        return draw_int(context, 2, spar_draw(context, 0, 1) ? length : few);
    }
    return spar_draw(context, 0, 1) ? length - draw_int(context, 0, length / 8)
                                    : draw_int(context, 2, few);
}

static waypoints_map *along_route(spar_context *context, int side) {
    waypoint path[MOST_CELLS] = {{0}};
    draw_full_route(context, side, path);
    int length = spar_draw(context, 0, 2) ? draw_int(context, 2, side * side) : side * side;
    int count = draw_stop_count(context, side, length);
    waypoints_map *map = map_new(context, side);
    for (int i = 0; i < length; i++) {
        bool is_end = i == 0 || i == length - 1;
        if (is_end || draw_int(context, 1, length - 1 - i) < count - map->count) {
            map_add_stop(map, path[i].row, path[i].column);
        }
    }
    map_add_walls(context, map, 25 * draw_int(context, 0, 2), path, length);
    return map;
}

static const void *route(spar_context *context, int size) {
    return along_route(context, size);
}

static const void *swapped(spar_context *context, int size) {
    waypoints_map *map = along_route(context, size);
    reverse(&map->stops[draw_int(context, 0, map->count - 2)], 2);
    return map;
}

const void *waypoints_every_cell(spar_context *context, int size) {
    waypoints_map *map = map_new(context, size);
    waypoint path[MOST_CELLS] = {{0}};
    draw_full_route(context, size, path);
    int cells = size * size;
    if (spar_draw(context, 0, 1)) {
        reverse(&path[spar_draw(context, 0, 1) ? cells - 2 : draw_int(context, 0, cells - 2)], 2);
    }
    for (int i = 0; i < cells; i++) {
        map_add_stop(map, path[i].row, path[i].column);
    }
    return map;
}

const spar_family waypoints_families[] = {
    {"open", open_ground, "no walls, and 2 to 4 waypoints", (const int[]){3, 4, 5, 0}},
    {"walls", walls, "the same with walls", (const int[]){4, 0}},
    {"route", route, "waypoints along a real route, up to every cell", (const int[]){4, 0}},
    {"swapped", swapped, "the same with two waypoints out of order", NULL},
    {"every-cell", waypoints_every_cell, "every cell is a waypoint, in order or nearly", NULL},
    {"corners", corners, "corner to corner; at an exact size, with no walls",
     (const int[]){4, 5, 8, 10, 12, 0}},
    {0},
};
