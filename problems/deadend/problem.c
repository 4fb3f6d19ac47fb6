#include "problems/deadend/deadend_problem.h"

#include "problems/grid/kernels.h"
#include "problems/problems.h"

const grid_format deadend_format = {.open = '.', .closed = 'X', .also_closed = 'x'};

const town *town_of(spar_context *context, const bit_grid *roads) {
    town *made = spar_alloc(context, sizeof *made);
    *made = (town){.roads = roads};
    for (int row = 0; is_small_town(roads) && row < roads->rows; row++) {
        made->packed.rows[row + 1] = (uint16_t)*grid_row(roads, row);
    }
    return made;
}

/* Closes the roads that connect to this cell, and counts them. */
static int close_connected(bit_grid *roads, int row, int column) {
    if (!grid_contains(roads, row, column) || !grid_is_open(roads, row, column)) {
        return 0;
    }
    grid_set(roads, row, column, false);
    int count = 1;
    for (int way = 0; way < 4; way++) {
        count += close_connected(roads, row + way_rows(way), column + way_columns(way));
    }
    return count;
}

static bool meets_judge_promises(spar_reader *reader, const bit_grid *roads,
                                 spar_context *context) {
    bit_grid *left = grid_copy(context, roads);
    int connected = 0;
    for (int row = 0; row < roads->rows; row++) {
        for (int column = 0; column < roads->columns; column++) {
            if (connected > 0 && grid_is_open(left, row, column)) {
                return spar_reject(reader,
                                   "expected connected roads, found row %d, column %d cut off",
                                   row + 1, column + 1);
            }
            connected += close_connected(left, row, column);
        }
    }
    return connected >= 2 ||
           spar_reject(reader, "expected two or more road cells, found %d", connected);
}

static const void *parse(spar_reader *reader, spar_context *context) {
    bool strict = spar_strict(reader);
    const bit_grid *roads =
        grid_read_with_header(reader, &deadend_format, strict ? DEADEND_JUDGE_LEAST : 1,
                              strict ? DEADEND_JUDGE_SIDE : DEADEND_MAX_SIDE, context);
    bool valid = roads && (!strict || meets_judge_promises(reader, roads, context));
    return valid ? town_of(context, roads) : NULL;
}

static const bit_grid *roads_of(const void *input) {
    return ((const town *)input)->roads;
}

static spar_opinion is_valid(const char *bytes, size_t length) {
    return grid_is_valid(bytes, length, &deadend_format, DEADEND_MAX_SIDE);
}

/* Within the sizes, it would take a second search to tell whether the roads are connected. */
static spar_opinion keeps_bounds(const void *input) {
    const bit_grid *roads = roads_of(input);
    bool is_too_small = roads->rows < DEADEND_JUDGE_LEAST || roads->columns < DEADEND_JUDGE_LEAST;
    bool is_too_large = roads->rows > DEADEND_JUDGE_SIDE || roads->columns > DEADEND_JUDGE_SIDE;
    return is_too_small || is_too_large ? SPAR_NO : SPAR_CANNOT_TELL;
}

static void print(const void *input, spar_text *text) {
    grid_print_with_header(roads_of(input), &deadend_format, text);
}

static uint64_t measure(const void *input) {
    return grid_cells(roads_of(input));
}

static const void *transpose(const void *input, spar_context *context) {
    return town_of(context, grid_transposed(context, roads_of(input)));
}

static const void *mirror(const void *input, spar_context *context) {
    return town_of(context, grid_flipped(context, roads_of(input), false, true));
}

const spar_problem deadend_problem = {
    .name = "deadend",
    .summary = "whether a driver who cannot U-turn can get stuck in a town (Baekjoon 2823)",
    .version = 1,
    .parse = parse,
    .parser_isa = VECTOR_ISA,
    .print = print,
    .families = deadend_families,
    .references = deadend_references,
    .solvers = deadend_solvers,
    .sizes = {.min = DEADEND_JUDGE_LEAST,
              .max = DEADEND_JUDGE_SIDE,
              .limit = DEADEND_MAX_SIDE,
              .stretch = 300,
              .stretch_every = 251},
    .measure = measure,
    .shrink = deadend_shrink,
    .explain = deadend_explain,
    .enumerate = deadend_enumerate,
    .enumeration_length = deadend_enumeration_length,
    .relations = (const spar_relation[]){{"transposed", transpose}, {"mirrored", mirror}, {0}},
    .limit_groups = deadend_limit_groups,
    .is_valid = is_valid,
    .keeps_bounds = keeps_bounds,
};
