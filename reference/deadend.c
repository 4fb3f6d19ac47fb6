#include "reference/reference.h"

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
    int home_row, home_column;
    bool tried[REFERENCE_STATEMENT_CELLS][4];
} drive;

/* Headings two apart are opposite. */
static const int row_step[4] = {1, 0, -1, 0};
static const int column_step[4] = {0, 1, 0, -1};

static bool is_road(const drive *trip, int row, int column) {
    return row >= 0 && row < trip->rows && column >= 0 && column < trip->columns &&
           trip->road[row * trip->columns + column];
}

/* The driver arrives at this cell with this heading. */
static bool gets_home(drive *trip, int row, int column, int heading) {
    if (row == trip->home_row && column == trip->home_column) {
        return true;
    }
    if (!is_road(trip, row, column) || trip->tried[row * trip->columns + column][heading]) {
        return false;
    }
    trip->tried[row * trip->columns + column][heading] = true;
    for (int way = 0; way < 4; way++) {
        if (way != (heading + 2) % 4 &&
            gets_home(trip, row + row_step[way], column + column_step[way], way)) {
            return true;
        }
    }
    return false;
}

/* The statement, word for word: set off from every cell in every open direction, never U-turn. */
bool reference_deadend_drive(int rows, int columns, const bool *road) {
    for (int home = 0; home < rows * columns; home++) {
        for (int way = 0; road[home] && way < 4; way++) {
            drive trip = {rows, columns, road, home / columns, .home_column = home % columns};
            int row = trip.home_row + row_step[way];
            int column = trip.home_column + column_step[way];
            if (is_road(&trip, row, column) && !gets_home(&trip, row, column, way)) {
                return true;
            }
        }
    }
    return false;
}
