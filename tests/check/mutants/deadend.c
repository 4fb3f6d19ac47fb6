#include "mutant.h"

#include "problems/deadend/deadend_problem.h"
#include "problems/problems.h"

/* A variant is a side of the town, or a direction. */
/* clang-format off */
#define MISTAKES(X) X(none) X(one_side_is_road) X(skips_a_side) X(skips_a_corner) \
    X(skips_tenth_line) X(misses_a_direction) X(ignores_a_neighbour) X(assumes_square) \
    X(outside_is_road) X(skips_border) X(skips_the_middle) X(counts_diagonals) X(rows_wrap) \
    X(wraps_round) X(needs_three) X(buildings_too) X(corridors_count) X(from_top_left) \
    X(first_road_only) X(last_road_decides) X(needs_two_dead_ends) X(simple_cycle) X(no_bridges) \
    X(no_cut_cells) X(any_cycle_will_do) X(needs_a_block)
/* clang-format on */

typedef enum mistake {
    MISTAKES(AS_CONSTANT)
} mistake;

typedef struct view {
    const bit_grid *roads;
    mistake wrong;
    int side;
} view;

static bool is_road(const bit_grid *roads, int row, int column) {
    return grid_contains(roads, row, column) && grid_is_open(roads, row, column);
}

static bool sees_road(view town_view, int row, int column, int way) {
    const bit_grid *roads = town_view.roads;
    mistake wrong = town_view.wrong;
    row += way_rows(way);
    column += way_columns(way);
    if (wrong == rows_wrap && (column < 0 || column == roads->columns)) {
        return is_road(roads, row + way_columns(way), (column + roads->columns) % roads->columns);
    }
    if (wrong == wraps_round && way >= 2) {
        return is_road(roads, (row + roads->rows) % roads->rows,
                       (column + roads->columns) % roads->columns);
    }
    if (!grid_contains(roads, row, column)) {
        return wrong == outside_is_road || (wrong == one_side_is_road && way == town_view.side);
    }
    return grid_is_open(roads, row, column) &&
           !(wrong == ignores_a_neighbour && way == town_view.side);
}

static bool is_skipped(view town_view, int row, int column) {
    const bit_grid *roads = town_view.roads;
    bool edges[] = {row == roads->rows - 1, column == roads->columns - 1, row == 0, column == 0};
    bool on_border = edges[0] || edges[1] || edges[2] || edges[3];
    int side = town_view.side;
    switch (town_view.wrong) {
    case skips_border:
        return on_border;
    case skips_the_middle:
        return !on_border;
    case skips_a_side:
        return edges[side];
    case skips_a_corner:
        return edges[side] && edges[(side + 1) % 4];
    case skips_tenth_line:
        return (side % 2 ? row : column) == DEADEND_JUDGE_SIDE - 1;
    case assumes_square:
        return side % 2 ? column >= roads->rows : row >= roads->columns;
    case misses_a_direction:
        return sees_road(town_view, row, column, side);
    default:
        return false;
    }
}

static void flood(bit_grid *left, int row, int column) {
    if (is_road(left, row, column)) {
        grid_set(left, row, column, false);
        for (int way = 0; way < 4; way++) {
            flood(left, row + way_rows(way), column + way_columns(way));
        }
    }
}

/* How many of the cell's ways out lead back to it by another. */
static int returning_ways(const bit_grid *roads, int row, int column, int *most_joined,
                          spar_context *context) {
    int returning = 0;
    for (int way = 0; way < 4; way++) {
        bit_grid *left = grid_copy(context, roads);
        grid_set(left, row, column, false);
        flood(left, row + way_rows(way), column + way_columns(way));
        int joined =
            grid_open_neighbours(roads, row, column) - grid_open_neighbours(left, row, column);
        returning += joined > 1;
        *most_joined = joined > *most_joined ? joined : *most_joined;
    }
    return returning;
}

static bool looks_dead(view town_view, int row, int column, spar_context *context) {
    const bit_grid *roads = town_view.roads;
    int beside = 0;
    int corners = 0;
    int blocks = 0;
    for (int way = 0; way < 4; way++) {
        int turn = (way + 1) % 4;
        bool corner = is_road(roads, row + way_rows(way) + way_rows(turn),
                              column + way_columns(way) + way_columns(turn));
        beside += sees_road(town_view, row, column, way);
        corners += corner;
        blocks += corner && sees_road(town_view, row, column, way) &&
                  sees_road(town_view, row, column, turn);
    }
    int joined = 0;
    switch (town_view.wrong) {
    case counts_diagonals:
        return beside + corners < 2;
    case needs_three:
        return beside < 3;
    case needs_a_block:
        return blocks == 0;
    case corridors_count:
        return beside < 2 || (beside == 2 && sees_road(town_view, row, column, 0) ==
                                                 sees_road(town_view, row, column, 2));
    case simple_cycle:
    case any_cycle_will_do:
        return returning_ways(roads, row, column, &joined, context) == 0;
    case no_bridges:
        return returning_ways(roads, row, column, &joined, context) < beside;
    case no_cut_cells:
        return returning_ways(roads, row, column, &joined, context) == 0 || joined < beside;
    default:
        return beside < 2;
    }
}

static int64_t solve(const void *input, int wrong, int variant, spar_context *context) {
    const bit_grid *roads = ((const town *)input)->roads;
    view town_view = {roads, (mistake)wrong, variant};
    int looked = 0;
    int dead = 0;
    for (int cell = 0; cell < roads->rows * roads->columns; cell++) {
        int row = cell / roads->columns;
        int column = cell % roads->columns;
        if ((is_road(roads, row, column) || wrong == buildings_too) &&
            !is_skipped(town_view, row, column) && !(wrong == first_road_only && looked)) {
            looked++;
            dead = (wrong == last_road_decides ? 0 : dead) +
                   looks_dead(town_view, row, column, context);
        }
    }
    if (wrong == any_cycle_will_do) {
        return dead == looked;
    }
    return dead > (wrong == needs_two_dead_ends) &&
           (wrong != from_top_left || is_road(roads, 0, 0));
}

const mutant_set deadend_mutants = {&deadend_problem, (const char *[]){MISTAKES(AS_TEXT) NULL}, 4,
                                    outside_is_road, solve};
