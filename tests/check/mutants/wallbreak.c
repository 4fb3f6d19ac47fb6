#include "mutant.h"

#include "problems/grid/grid.h"
#include "problems/problems.h"

#include <string.h>

/* clang-format off */
#define MISTAKES(X) X(none) X(one_visited) X(one_visited_on_leaving) \
    X(ties_revisit) X(flag_leaks_to_next_way) \
    X(flag_is_lost) X(wall_stays_broken) X(depth_first) X(never_up) X(never_left) X(never_back) \
    X(never_back_once_broken) X(never_back_until_broken) X(no_break_up) X(no_break_left) \
    X(no_break_back) X(breaks_only_straight) X(no_break_on_border) X(no_break_beside_start) \
    X(no_break_beside_goal) X(must_break) X(never_breaks) X(breaks_twice) X(breaks_thick_walls) \
    X(prefers_unbroken) X(rows_wrap) X(assumes_square) X(one_by_one) X(short_walks_only) \
    X(one_detour_only)
/* clang-format on */

typedef enum mistake {
    MISTAKES(AS_CONSTANT)
} mistake;

enum {
    DOWN,
    RIGHT,
    UP,
    LEFT
};

typedef struct walker {
    int cell, broken, cells, last_way;
} walker;

typedef struct search {
    bit_grid *grid;
    mistake wrong;
    int (*seen)[3]; /* the distance, by cell and walls broken */
    walker *queue;
    int head, tail, room;
} search;

static bool may_step(const search *state, walker at, int way) {
    bool back = way >= UP;
    switch (state->wrong) {
    case never_up:
        return way != UP;
    case never_left:
        return way != LEFT;
    case never_back:
        return !back;
    case never_back_once_broken:
        return !back || !at.broken;
    case never_back_until_broken:
        return !back || at.broken;
    case breaks_only_straight:
        return way == at.last_way || grid_is_open(state->grid, at.cell / state->grid->columns,
                                                  at.cell % state->grid->columns);
    case short_walks_only:
        return at.cells < state->grid->rows + state->grid->columns;
    case one_detour_only:
        return at.cells < state->grid->rows + state->grid->columns + 2;
    default:
        return true;
    }
}

static bool may_break(const search *state, walker at, int way, int row, int column) {
    const bit_grid *grid = state->grid;
    int to_goal = grid->rows + grid->columns - 2 - row - column;
    bool on_border = !row || !column || row == grid->rows - 1 || column == grid->columns - 1;
    mistake wrong = state->wrong;
    bool in_wall = !grid_is_open(grid, at.cell / grid->columns, at.cell % grid->columns);
    return (at.broken < 1 + (wrong == breaks_twice) || (wrong == breaks_thick_walls && in_wall)) &&
           wrong != never_breaks && !(wrong == no_break_up && way == UP) &&
           !(wrong == no_break_left && way == LEFT) && !(wrong == no_break_back && way >= UP) &&
           !(wrong == no_break_on_border && on_border) &&
           !(wrong == no_break_beside_start && row + column == 1) &&
           !(wrong == no_break_beside_goal && to_goal == 1);
}

static bool is_seen(const search *state, walker next) {
    const int *seen = state->seen[next.cell];
    int either = seen[0] ? seen[0] : seen[1];
    switch (state->wrong) {
    case one_visited:
        return either;
    case ties_revisit:
        return seen[next.broken] || (seen[!next.broken] && seen[!next.broken] < next.cells);
    default:
        return seen[next.broken];
    }
}

static void step(search *state, walker *at, int way) {
    bit_grid *grid = state->grid;
    mistake wrong = state->wrong;
    int row = at->cell / grid->columns + way_rows(way);
    int column = at->cell % grid->columns + way_columns(way);
    if (wrong == rows_wrap && column == grid->columns) {
        row++, column = 0;
    }
    if (!grid_contains(grid, row, column) || (wrong == assumes_square && column >= grid->rows) ||
        !may_step(state, *at, way)) {
        return;
    }
    bool wall = !grid_is_open(grid, row, column);
    int broken = wrong == flag_is_lost ? wall : at->broken + wall;
    walker next = {row * grid->columns + column, broken < 2 ? broken : 2, at->cells + 1, way};
    if ((wall && !may_break(state, *at, way, row, column)) || is_seen(state, next) ||
        state->tail == state->room) {
        return;
    }
    state->seen[next.cell][next.broken] = next.cells;
    state->queue[state->tail++] = next;
    at->broken |= wall && wrong == flag_leaks_to_next_way;
    grid_set(grid, row, column, !wall || wrong == wall_stays_broken);
}

/* False if this mistake makes the search pass over the walker. */
static bool take(search *state, walker *at) {
    *at = state->wrong == depth_first ? state->queue[--state->tail] : state->queue[state->head++];
    return state->wrong != one_visited_on_leaving || state->seen[at->cell][2]++ == 0;
}

static int64_t solve(const void *input, int wrong, int variant, spar_context *context) {
    static const int orders[WAY_ORDERS][4] = {{DOWN, RIGHT, UP, LEFT}, {RIGHT, DOWN, LEFT, UP},
                                              {UP, DOWN, LEFT, RIGHT}, {LEFT, RIGHT, UP, DOWN},
                                              {UP, RIGHT, DOWN, LEFT}, {LEFT, DOWN, RIGHT, UP},
                                              {DOWN, UP, RIGHT, LEFT}, {RIGHT, LEFT, DOWN, UP}};
    size_t cells = grid_cells(input);
    search state = {grid_copy(context, input),
                    (mistake)wrong,
                    spar_alloc(context, cells * sizeof *state.seen),
                    spar_alloc(context, 6 * cells * sizeof(walker)),
                    .tail = 1,
                    .room = 6 * (int)cells};
    memset(state.seen, 0, cells * sizeof *state.seen);
    state.queue[0] = (walker){0, 0, 1};
    state.seen[0][0] = 1;
    int fallback = -1;
    while (state.head < state.tail) {
        walker at;
        if (!take(&state, &at)) {
            continue;
        }
        if (at.cell == (int)cells - 1 && !(wrong == one_by_one && cells == 1)) {
            if (!(wrong == must_break && !at.broken) && !(wrong == prefers_unbroken && at.broken)) {
                return at.cells;
            }
            fallback = wrong == prefers_unbroken ? at.cells : -1;
        }
        for (int i = 0; i < 4; i++) {
            step(&state, &at, orders[variant][i]);
        }
    }
    return fallback;
}

const mutant_set wallbreak_mutants = {&wallbreak_problem, (const char *[]){MISTAKES(AS_TEXT) NULL},
                                      WAY_ORDERS, never_up, solve};
