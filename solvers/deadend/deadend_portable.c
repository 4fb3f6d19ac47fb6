#include "solvers/deadend/deadend.h"

#include <string.h>

static uint64_t four_rows(const uint16_t *rows) {
    uint64_t word = 0;
    memcpy(&word, rows, sizeof word);
    return word;
}

/* Column 15 is empty, so a shift moves no road from one row into the next. */
void deadend_small_portable(const void *const *towns, size_t count, bool *has_dead_end) {
    for (size_t i = 0; i < count; i++) {
        const uint16_t *rows = ((const small_town *)towns[i])->rows;
        uint64_t dead_ends = 0;
        for (int row = 0; row < SMALL_TOWN_ROWS; row += 4) {
            uint64_t above = four_rows(rows + row);
            uint64_t road = four_rows(rows + row + 1);
            uint64_t below = four_rows(rows + row + 2);
            dead_ends |= DEAD_ENDS(road, above, below, road << 1, road >> 1);
        }
        has_dead_end[i] = dead_ends != 0;
    }
}

bool deadend_rows_portable(const bit_grid *town, size_t first) {
    const uint64_t *end = grid_row(town, town->rows);
    for (const uint64_t *at = town->words + first; at < end; at++) {
        uint64_t left = at[0] << 1 | at[-1] >> 63;
        uint64_t right = at[0] >> 1 | at[1] << 63;
        if (DEAD_ENDS(at[0], *(at - town->stride), at[town->stride], left, right)) {
            return true;
        }
    }
    return false;
}
