#include "reference.h"

/* Some road cell has fewer than two road neighbours. */
bool reference_deadend(int rows, int columns, const bool *road) {
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int cell = row * columns + column;
            if (!road[cell]) {
                continue;
            }
            int neighbours =
                (row > 0 && road[cell - columns]) + (row < rows - 1 && road[cell + columns]) +
                (column > 0 && road[cell - 1]) + (column < columns - 1 && road[cell + 1]);
            if (neighbours < 2) {
                return true;
            }
        }
    }
    return false;
}

typedef struct drive {
    int rows, columns;
    const bool *road;
    int home;
    bool tried[REFERENCE_STATEMENT_CELLS][4];
} drive;

/* The road cell one step from `cell`, or -1. Headings two apart are opposite. */
static int road_ahead(const drive *trip, int cell, int heading) {
    int row = cell / trip->columns + (heading == 0) - (heading == 2);
    int column = cell % trip->columns + (heading == 1) - (heading == 3);
    bool inside = row >= 0 && row < trip->rows && column >= 0 && column < trip->columns;
    return inside && trip->road[row * trip->columns + column] ? row * trip->columns + column : -1;
}

static bool gets_home(drive *trip, int cell, int heading) {
    int next = road_ahead(trip, cell, heading);
    if (next < 0 || trip->tried[cell][heading]) {
        return false;
    }
    trip->tried[cell][heading] = true;
    return next == trip->home || gets_home(trip, next, heading) ||
           gets_home(trip, next, (heading + 1) % 4) || gets_home(trip, next, (heading + 3) % 4);
}

/* The statement, word for word: set off from every cell in every open direction, never U-turn. */
bool reference_deadend_drive(int rows, int columns, const bool *road) {
    for (int home = 0; home < rows * columns; home++) {
        for (int heading = 0; road[home] && heading < 4; heading++) {
            drive trip = {.rows = rows, .columns = columns, .road = road, .home = home};
            if (road_ahead(&trip, home, heading) >= 0 && !gets_home(&trip, home, heading)) {
                return true;
            }
        }
    }
    return false;
}
