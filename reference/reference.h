/* The obvious algorithms, on plain arrays. They share no code with the solvers, since a shared
 * helper would be a bug that both agree on. A grid is rows * columns flags, row after row. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct wallbreak_state {
    int16_t row, column;
    bool broken;
} wallbreak_state;

/* `seen` and `queue` are scratch space, each with room for 2 * rows * columns entries. */
int reference_wallbreak(int rows, int columns, const bool *open, bool *seen,
                        wallbreak_state *queue);

enum {
    REFERENCE_STATEMENT_CELLS = 36 /* the most that the two slow references take */
};

int reference_wallbreak_each_wall(int rows, int columns, const bool *open);

bool reference_deadend(int rows, int columns, const bool *road);

/* Agrees with the other only where every road cell has a road beside it. */
bool reference_deadend_drive(int rows, int columns, const bool *road);

enum {
    REFERENCE_MAX_TURNS = 48,
    REFERENCE_MAX_SIDE = 13,
};

uint64_t reference_hexant(int turns);

/* A waypoint is row * side + column. */
uint64_t reference_waypoints(int side, const bool *open, int count, const int *waypoints);
