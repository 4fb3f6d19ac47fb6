/* The cases of `verify --limits`. Scattered waypoints on a large empty grid need more states than
 * there is time for. So the largest grids have two waypoints, or many walls, or nearly every cell
 * for a waypoint. */
#include "problems/waypoints/waypoints_problem.h"

#include "problems/grid/grid_random.h"

enum {
    MOST_STOPS_AMONG_WALLS = 5
};

static const void *empty_corners(spar_context *context, int size) {
    waypoints_map *map = map_new(context, size);
    int row = draw_int(context, 0, 1) * (size - 1);
    int column = draw_int(context, 0, 1) * (size - 1);
    map_add_stop(map, row, column);
    map_add_stop(map, size - 1 - row, size - 1 - column);
    return map;
}

/* A few walls keep the count above 64 bits from 11 x 11 on. */
static const void *two_ends(spar_context *context, int size) {
    waypoints_map *map = map_with_stops(context, size, 2);
    map_add_walls(context, map, 6, map->stops, map->count);
    return map;
}

static const void *many_walls(spar_context *context, int size) {
    waypoints_map *map =
        map_with_stops(context, size, draw_int(context, 3, MOST_STOPS_AMONG_WALLS));
    map_add_walls(context, map, 20, map->stops, map->count);
    return map;
}

static const spar_family published[] = {{"empty-corners", empty_corners}, {0}};
static const spar_family sparse[] = {{"two-ends", two_ends}, {0}};
static const spar_family crowded[] = {
    {"many-walls", many_walls},
    {"every-cell", waypoints_every_cell},
    {0},
};

const spar_limit_group waypoints_limit_groups[] = {
    {2, 5, .cases = 1200, .nearly_valid = 20000},
    {6, 8, .cases = 720},
    {6, 11, .cases = 6, .families = published},
    {9, WAYPOINTS_MAX_SIDE, .cases = 100, .nearly_valid = 2000, .families = crowded},
    {9, 10, .cases = 24},
    {10, WAYPOINTS_MAX_SIDE, .cases = 8, .families = sparse},
    {12, WAYPOINTS_MAX_SIDE, .cases = 2, .families = published},
    {0},
};
