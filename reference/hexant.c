#include "reference/reference.h"

enum {
    REACH = REFERENCE_MAX_TURNS + 1,
    SIDE = 2 * REACH + 1,
};

/* The six headings, clockwise from north, on a honeycomb squashed onto whole coordinates. */
static const int x_step[6] = {0, 1, 1, 0, -1, -1};
static const int y_step[6] = {1, 1, -1, -1, -1, 1};

/* The ant has just arrived at (x, y). */
static uint64_t walk(bool visited[SIDE][SIDE], int x, int y, int heading, int turns_left) {
    if (visited[y][x] || turns_left == 0) {
        return visited[y][x] && turns_left == 0;
    }
    int left = heading == 0 ? 5 : heading - 1;
    int right = heading == 5 ? 0 : heading + 1;
    visited[y][x] = true;
    uint64_t walks = walk(visited, x + x_step[left], y + y_step[left], left, turns_left - 1) +
                     walk(visited, x + x_step[right], y + y_step[right], right, turns_left - 1);
    visited[y][x] = false;
    return walks;
}

uint64_t reference_hexant(int turns) {
    bool visited[SIDE][SIDE] = {{false}};
    visited[REACH][REACH] = true;
    return walk(visited, REACH, REACH + 1, 0, turns);
}
