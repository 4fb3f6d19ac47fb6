#include "reference/reference.h"

#include <string.h>

static const int row_step[4] = {1, 0, -1, 0};
static const int column_step[4] = {0, 1, 0, -1};

/* Breadth-first search over a cell and whether the break is spent. */
int reference_wallbreak(int rows, int columns, const bool *open, bool *seen,
                        wallbreak_state *queue) {
    memset(seen, 0, 2 * (size_t)rows * (size_t)columns);
    int head = 0;
    int tail = 0;
    queue[tail++] = (wallbreak_state){0, 0, false};
    seen[0] = true;
    for (int length = 1; head < tail; length++) {
        for (int level_end = tail; head < level_end; head++) {
            wallbreak_state here = queue[head];
            if (here.row == rows - 1 && here.column == columns - 1) {
                return length;
            }
            for (int way = 0; way < 4; way++) {
                int row = here.row + row_step[way];
                int column = here.column + column_step[way];
                if (row < 0 || row >= rows || column < 0 || column >= columns) {
                    continue;
                }
                int cell = row * columns + column;
                int breaks = here.broken + !open[cell];
                if (breaks <= 1 && !seen[2 * cell + breaks]) {
                    seen[2 * cell + breaks] = true;
                    queue[tail++] = (wallbreak_state){(int16_t)row, (int16_t)column, breaks == 1};
                }
            }
        }
    }
    return -1;
}

/* The cells on a shortest walk when the wall at `removed` is gone, or 0 if there is none. */
static int shortest_walk(int rows, int columns, const bool *open, int removed) {
    int length[REFERENCE_STATEMENT_CELLS] = {1};
    int queue[REFERENCE_STATEMENT_CELLS] = {0};
    for (int head = 0, tail = 1; head < tail; head++) {
        int here = queue[head];
        for (int way = 0; way < 4; way++) {
            int row = here / columns + row_step[way];
            int column = here % columns + column_step[way];
            int cell = row * columns + column;
            bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
            if (inside && (open[cell] || cell == removed) && length[cell] == 0) {
                length[cell] = length[here] + 1;
                queue[tail++] = cell;
            }
        }
    }
    return length[rows * columns - 1];
}

/* The statement, word for word: break no wall or any one wall, and take the best. */
int reference_wallbreak_each_wall(int rows, int columns, const bool *open) {
    int best = -1;
    for (int removed = -1; removed < rows * columns; removed++) {
        int length =
            removed < 0 || !open[removed] ? shortest_walk(rows, columns, open, removed) : 0;
        if (length > 0 && (best < 0 || length < best)) {
            best = length;
        }
    }
    return best;
}
