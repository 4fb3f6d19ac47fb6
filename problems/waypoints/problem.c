#include "problems/waypoints/waypoints_problem.h"

#include "problems/problems.h"

static const grid_format format = {.open = '0', .closed = '1', .spaced = true};

static bool read_stop(spar_reader *reader, waypoints_map *map) {
    int64_t row = 0;
    int64_t column = 0;
    if (!spar_read_int(reader, "a waypoint's row", 1, map->side, &row) ||
        !spar_read_int(reader, "a waypoint's column", 1, map->side, &column)) {
        return false;
    }
    if (!map_is_open(map, (int)row - 1, (int)column - 1)) {
        return spar_reject(reader, "expected a free cell for waypoint %d, found a wall at %d %d",
                           map->count + 1, (int)row, (int)column);
    }
    int earlier = map_stop_at(map, (int)row - 1, (int)column - 1);
    if (earlier >= 0) {
        return spar_reject(reader, "expected a new cell for waypoint %d, found waypoint %d again",
                           map->count + 1, earlier + 1);
    }
    map_add_stop(map, (int)row - 1, (int)column - 1);
    return spar_end_line(reader);
}

static const void *parse(spar_reader *reader, spar_context *context) {
    int most = spar_strict(reader) ? WAYPOINTS_JUDGE_SIDE : WAYPOINTS_MAX_SIDE;
    int64_t side = 0;
    int64_t count = 0;
    if (!spar_read_int(reader, "the side of the grid", 2, most, &side) ||
        !spar_read_int(reader, "the number of waypoints", 2, side * side, &count) ||
        !spar_end_line(reader)) {
        return NULL;
    }
    const bit_grid *grid = grid_read(reader, &format, (int)side, (int)side, context);
    if (!grid) {
        return NULL;
    }
    waypoints_map *map = map_new(context, (int)side);
    for (int row = 0; row < side; row++) {
        map->open[row] = (uint16_t)*grid_row(grid, row);
    }
    while (map->count < count) {
        if (!read_stop(reader, map)) {
            return NULL;
        }
    }
    return map;
}

static void print(const void *input, spar_text *text) {
    const waypoints_map *map = input;
    spar_write_int(text, map->side, ' ');
    spar_write_int(text, map->count, '\n');
    uint64_t rows[WAYPOINTS_MAX_SIDE];
    for (int row = 0; row < map->side; row++) {
        rows[row] = map->open[row];
    }
    grid_print(&(bit_grid){map->side, map->side, 1, rows}, &format, text);
    for (int i = 0; i < map->count; i++) {
        spar_write_int(text, map->stops[i].row + 1, ' ');
        spar_write_int(text, map->stops[i].column + 1, '\n');
    }
}

/* Cells first, then waypoints. */
static uint64_t measure(const void *input) {
    const waypoints_map *map = input;
    return (uint64_t)(map->side * map->side) << 8 | map->count;
}

static spar_opinion keeps_bounds(const void *input) {
    return ((const waypoints_map *)input)->side <= WAYPOINTS_JUDGE_SIDE ? SPAR_YES : SPAR_NO;
}

/* The time depends far more on where the waypoints lie, so this only allows for the worst that
 * `verify --limits` makes. */
static double expected_seconds(const void *input) {
    return ((const waypoints_map *)input)->side >= 10 ? 3 : 0;
}

static const spar_relation relations[] = {
    {"transposed", waypoints_transposed},
    {"mirrored", waypoints_mirrored},
    {"reversed", waypoints_reversed},
    {0},
};

const spar_problem waypoints_problem = {
    .name = "waypoints",
    .summary = "the routes through a grid that pass given cells in order (Softeer 6246)",
    .version = 1,
    .parse = parse,
    .print = print,
    .families = waypoints_families,
    .references = waypoints_references,
    .solvers = waypoints_solvers,
    .sizes = {.min = 2,
              .max = WAYPOINTS_JUDGE_SIDE,
              .limit = WAYPOINTS_MAX_SIDE,
              .stretch = 9,
              .stretch_every = 1009},
    .measure = measure,
    .shrink = waypoints_shrink,
    .explain = waypoints_explain,
    .enumerate = waypoints_enumerate,
    .enumeration_length = waypoints_enumeration_length,
    .relations = relations,
    .limit_groups = waypoints_limit_groups,
    .checks = waypoints_checks,
    .expected_seconds = expected_seconds,
    .keeps_bounds = keeps_bounds,
};
