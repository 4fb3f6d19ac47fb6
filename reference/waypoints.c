#include "reference/reference.h"

typedef struct search {
    int side, count;
    bool blocked[REFERENCE_MAX_SIDE][REFERENCE_MAX_SIDE]; /* a wall, or on the route so far */
    int order[REFERENCE_MAX_SIDE][REFERENCE_MAX_SIDE];    /* which waypoint, from 1; else 0 */
} search;

/* The routes that go on from this cell, when `passed` waypoints lie behind it. */
static uint64_t routes_from(search *state, int row, int column, int passed) {
    if (row < 0 || row >= state->side || column < 0 || column >= state->side ||
        state->blocked[row][column]) {
        return 0;
    }
    if (state->order[row][column] != 0) {
        if (state->order[row][column] != ++passed) {
            return 0;
        }
        if (passed == state->count) {
            return 1;
        }
    }
    state->blocked[row][column] = true;
    uint64_t routes =
        routes_from(state, row + 1, column, passed) + routes_from(state, row - 1, column, passed) +
        routes_from(state, row, column + 1, passed) + routes_from(state, row, column - 1, passed);
    state->blocked[row][column] = false;
    return routes;
}

uint64_t reference_waypoints(int side, const bool *open, int count, const int *waypoints) {
    search state = {.side = side, .count = count};
    for (int cell = 0; cell < side * side; cell++) {
        state.blocked[cell / side][cell % side] = !open[cell];
    }
    for (int i = 0; i < count; i++) {
        state.order[waypoints[i] / side][waypoints[i] % side] = i + 1;
    }
    return routes_from(&state, waypoints[0] / side, waypoints[0] % side, 0);
}
