/* Every end of a leg that lies behind the frontier multiplies the number of states. So it pays to
 * start from the side of the grid that puts the waypoints last. */
#include "solvers/waypoints/waypoints.h"

enum {
    TRANSPOSE = 1,
    FLIP_ROWS = 2,
    FLIP_COLUMNS = 4,
    SYMMETRIES = 8,
    GROWTH_PER_END = 3, /* about what one end does to the states of a 12 x 12 grid */
};

static waypoint moved(waypoint cell, int side, int symmetry) {
    int row = symmetry & TRANSPOSE ? cell.column : cell.row;
    int column = symmetry & TRANSPOSE ? cell.row : cell.column;
    return (waypoint){(uint8_t)(symmetry & FLIP_ROWS ? side - 1 - row : row),
                      (uint8_t)(symmetry & FLIP_COLUMNS ? side - 1 - column : column)};
}

/* The states of all cells together, up to a factor that every symmetry shares. */
static double estimated_work(const waypoints_map *map, int symmetry) {
    uint8_t ends[WAYPOINTS_MAX_SIDE][WAYPOINTS_MAX_SIDE] = {{0}};
    for (int i = 0; i < map->count; i++) {
        waypoint stop = moved(map->stops[i], map->side, symmetry);
        ends[stop.row][stop.column] = (uint8_t)((i > 0) + (i < map->count - 1));
    }
    double work = 0;
    double states = 1;
    for (int row = 0; row < map->side; row++) {
        for (int column = 0; column < map->side; column++) {
            for (int end = 0; end < ends[row][column]; end++) {
                states *= GROWTH_PER_END;
            }
            work += states;
        }
    }
    return work;
}

static int cheapest_symmetry(const waypoints_map *map) {
    int best = 0;
    double least = estimated_work(map, best);
    for (int symmetry = 1; symmetry < SYMMETRIES; symmetry++) {
        double work = estimated_work(map, symmetry);
        if (work < least) {
            least = work;
            best = symmetry;
        }
    }
    return best;
}

const waypoints_map *waypoints_oriented(const waypoints_map *map, const workspace *space) {
    int symmetry = cheapest_symmetry(map);
    waypoints_map *turned =
        workspace_zeroed(space, 1, sizeof *turned + map->count * sizeof(waypoint));
    turned->side = map->side;
    turned->count = map->count;
    for (uint8_t row = 0; row < map->side; row++) {
        for (uint8_t column = 0; column < map->side; column++) {
            waypoint cell = moved((waypoint){row, column}, map->side, symmetry);
            turned->open[cell.row] |= (uint16_t)((map->open[row] >> column & 1) << cell.column);
        }
    }
    for (int i = 0; i < map->count; i++) {
        turned->stops[i] = moved(map->stops[i], map->side, symmetry);
    }
    return turned;
}
