#include "mutant.h"

#include "problems/problems.h"
#include "problems/waypoints/waypoints_problem.h"

/* A variant is a direction, or how few waypoints fit. */
/* clang-format off */
#define MISTAKES(X) X(none) X(misses_a_direction) X(few_waypoints) X(many_waypoints) \
    X(ignores_order) X(ignores_the_middle) X(multiplies_legs) X(legs_avoid_only_waypoints) \
    X(ignores_walls) X(walls_transposed) X(start_not_marked) X(never_unmarks) \
    X(waypoints_stay_marked) X(only_towards_the_next) X(stops_at_first_route) X(counts_in_a_byte) \
    X(never_fills_the_grid) X(three_by_three) X(rows_wrap) X(skips_waypoints)
/* clang-format on */

typedef enum mistake {
    MISTAKES(AS_CONSTANT)
} mistake;

typedef struct search {
    const waypoints_map *map;
    mistake wrong;
    int variant;
    unsigned visited;
} search;

static bool is_free(const search *state, int row, int column) {
    const waypoints_map *map = state->map;
    int side = state->wrong == three_by_three && map->side > 3 ? 3 : map->side;
    if (row < 0 || row >= side || column < 0 || column >= side ||
        state->visited >> (row * map->side + column) & 1) {
        return false;
    }
    return state->wrong == ignores_walls ||
           (state->wrong == walls_transposed ? map_is_open(map, column, row)
                                             : map_is_open(map, row, column));
}

static bool may_go(const search *state, int row, int column, int way, int next) {
    waypoint aim = state->map->stops[next];
    int gain = way_rows(way) * (aim.row - row) + way_columns(way) * (aim.column - column);
    return !(state->wrong == misses_a_direction && way == state->variant) &&
           !(state->wrong == only_towards_the_next && gain <= 0) &&
           !(state->wrong == never_fills_the_grid &&
             __builtin_popcount(state->visited) + 1 == state->map->side * state->map->side);
}

/* How many waypoints have been passed after entering waypoint `stop`; -1 if it may not be. */
static int passing(const search *state, int stop, int passed, int last) {
    if (state->wrong == multiplies_legs) {
        return passed + (stop == passed);
    }
    if (state->wrong == ignores_the_middle || state->wrong == skips_waypoints) {
        return stop >= passed || state->wrong == ignores_the_middle ? stop + 1 : -1;
    }
    bool in_any_order = state->wrong == ignores_order && stop != last;
    return stop == passed || in_any_order ? passed + 1 : -1;
}

static int64_t routes(search *state, int row, int column, int passed, int last) {
    const waypoints_map *map = state->map;
    if (state->wrong == rows_wrap && column == map->side) {
        row++, column = 0;
    }
    if (!is_free(state, row, column)) {
        return 0;
    }
    int stop = map_stop_at(map, row, column);
    bool leaves_no_mark = state->wrong == start_not_marked && stop == 0;
    if (stop >= 0 && stop <= last && !(leaves_no_mark && passed > 0)) {
        passed = passing(state, stop, passed, last);
    }
    if (passed < 0 || passed > last) {
        return passed > last;
    }
    unsigned mark = leaves_no_mark ? 0 : 1U << (row * map->side + column);
    int64_t total = 0;
    state->visited |= mark;
    for (int way = 0; way < 4; way++) {
        if (may_go(state, row, column, way, passed)) {
            total += routes(state, row + way_rows(way), column + way_columns(way), passed, last);
        }
    }
    bool stays =
        state->wrong == never_unmarks || (state->wrong == waypoints_stay_marked && stop >= 0);
    state->visited &= stays ? ~0U : ~mark;
    return total;
}

static int64_t solve(const void *input, int wrong, int variant, spar_context *context) {
    (void)context;
    const waypoints_map *map = input;
    search state = {map, (mistake)wrong, variant};
    if (wrong == multiplies_legs || wrong == legs_avoid_only_waypoints) {
        uint64_t product = 1;
        for (int leg = 0; leg + 1 < map->count; leg++) {
            waypoint from = map->stops[leg];
            product *= (uint64_t)routes(&state, from.row, from.column, leg, leg + 1);
        }
        return (int64_t)product;
    }
    int most = wrong == few_waypoints    ? 3 + variant
               : wrong == many_waypoints ? 9 + 2 * variant
                                         : 16;
    int last = (map->count < most ? map->count : most) - 1;
    int64_t total = routes(&state, map->stops[0].row, map->stops[0].column, 0, last);
    if (wrong == stops_at_first_route) {
        return total > 0;
    }
    return wrong == counts_in_a_byte ? total % 128 : total;
}

const mutant_set waypoints_mutants = {&waypoints_problem, (const char *[]){MISTAKES(AS_TEXT) NULL},
                                      4, ignores_order, solve};
